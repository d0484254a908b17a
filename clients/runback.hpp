// Links a C++ game to Runback. Copy this file beside the game.
//
// Derive from runback::Game. Then call runback::serve, or Link::frame once a frame from an engine's
// own loop. It needs C++17 and POSIX, and speaks version 1 of docs/protocol.md.
#ifndef RUNBACK_HPP
#define RUNBACK_HPP

#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <exception>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <execinfo.h>
#include <link.h>
#endif

// Inlining these into every caller would double the time that a game takes to compile.
#define RUNBACK_CALL [[gnu::noinline]]

namespace runback {

/// A JSON value, which may also be NaN, an infinity or a 64-bit integer.
class Json {
 public:
  enum class Kind { Null, Boolean, Number, BigInt, Text, List, Object };

  RUNBACK_CALL Json() {}
  RUNBACK_CALL ~Json() {}
  RUNBACK_CALL Json(const Json&) = default;
  RUNBACK_CALL Json(Json&&) noexcept = default;
  RUNBACK_CALL Json& operator=(const Json&) = default;
  RUNBACK_CALL Json& operator=(Json&&) noexcept = default;
  RUNBACK_CALL Json(const char* text) : kind_(Kind::Text), text_(text) {}
  RUNBACK_CALL Json(const std::string& text) : kind_(Kind::Text), text_(text) {}
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  RUNBACK_CALL Json(T value)
      : kind_(std::is_same_v<T, bool> ? Kind::Boolean : Kind::Number),
        number_(static_cast<double>(value)) {
    if constexpr (std::is_integral_v<T> && sizeof(T) > 4) {
      if (isExact(number_)) return;
      kind_ = Kind::BigInt;
      text_ = std::to_string(value);
    }
  }
  template <class T>
  Json(const std::vector<T>& items) : kind_(Kind::List) {
    for (const auto& item : items) push(item);
  }
  explicit Json(Kind kind) : kind_(kind) {}

  Kind kind() const { return kind_; }
  bool isNull() const { return kind_ == Kind::Null; }
  bool boolean() const { return expect(Kind::Boolean, "a boolean").number_ != 0; }
  double number() const { return expect(Kind::Number, "a number").number_; }
  const std::string& text() const { return expect(Kind::Text, "text").text_; }
  /// An unsigned 64-bit value comes back through a cast.
  long long integer() const {
    if (kind_ != Kind::BigInt) return static_cast<long long>(number());
    return static_cast<long long>(std::strtoull(text_.c_str(), nullptr, 10));
  }

  std::size_t size() const { return items_.size(); }
  const Json* begin() const { return items_.data(); }
  const Json* end() const { return items_.data() + items_.size(); }
  const Json& at(std::size_t index) const { return items_.at(index); }
  /// A key that the object lacks reads as null.
  RUNBACK_CALL const Json& operator[](const char* key) const {
    static const Json none;
    for (const Json& item : items_)
      if (item.key_ == key) return item;
    return none;
  }
  /// An item of an object has the key under which it lies.
  const std::string& key() const { return key_; }

  RUNBACK_CALL Json& push(Json item) {
    kind_ = Kind::List;
    items_.push_back(std::move(item));
    return *this;
  }
  RUNBACK_CALL Json& set(const std::string& key, Json item) {
    item.key_ = key;
    push(std::move(item)).kind_ = Kind::Object;
    return *this;
  }

  bool operator==(const char* text) const { return kind_ == Kind::Text && text_ == text; }

  RUNBACK_CALL std::string dump() const {
    std::string out;
    write(out);
    return out;
  }

  RUNBACK_CALL void write(std::string& out) const {
    if (kind_ == Kind::Null) out += "null";
    else if (kind_ == Kind::Boolean) out += number_ != 0 ? "true" : "false";
    else if (kind_ == Kind::Number) writeNumber(out, number_);
    else if (kind_ == Kind::BigInt) out.append("{\"$bigint\":\"").append(text_).append("\"}");
    else if (kind_ == Kind::Text) writeText(out, text_);
    else {
      const bool isList = kind_ == Kind::List;
      out += isList ? "[" : "{";
      for (const Json& item : items_) {
        if (&item != begin()) out += ",";
        if (!isList) writeText(out, item.key_).append(":");
        item.write(out);
      }
      out += isList ? "]" : "}";
    }
  }

  /// Reads the JSON that Runback writes, which has no spaces, and moves `at` past it.
  RUNBACK_CALL static Json parse(const char*& at) {
    if (*at == '"') return parseText(at);
    if (*at == 'n') return at += 4, Json();
    if (*at == 't') return at += 4, Json(true);
    if (*at == 'f') return at += 5, Json(false);
    if (*at != '[' && *at != '{') return std::strtod(at, const_cast<char**>(&at));
    Json value(*at++ == '[' ? Kind::List : Kind::Object);
    for (; *at && *at != ']' && *at != '}'; at += *at == ',') {
      if (value.kind_ == Kind::List) value.push(parse(at));
      else {
        const std::string key = parseText(at);
        value.set(key, parse(++at));
      }
    }
    at += *at != 0;
    if (value.size() != 1 || value.begin()->kind_ != Kind::Text) return value;
    Json tagged = value.at(0);
    if (tagged.key_ == "$number") return std::strtod(tagged.text_.c_str(), nullptr);
    tagged.kind_ = Kind::BigInt;
    return tagged.key_ == "$bigint" ? tagged : value;
  }

  RUNBACK_CALL static std::string& writeNumber(std::string& out, double value) {
    char digits[32];
    const bool isWhole = isExact(value) && value == static_cast<double>(static_cast<long long>(value));
    const char* tag = value != value                           ? "NaN"
                      : value - value != 0                     ? (value > 0 ? "Infinity" : "-Infinity")
                      : value == 0 && __builtin_signbit(value) ? "-0"
                                                               : nullptr;
    if (tag) return out.append("{\"$number\":\"").append(tag).append("\"}");
    const char* last = isWhole ? std::to_chars(digits, digits + 32, static_cast<long long>(value)).ptr
                               : std::to_chars(digits, digits + 32, value).ptr;
    return out.append(digits, static_cast<std::size_t>(last - digits));
  }

  RUNBACK_CALL static std::string& writeText(std::string& out, const std::string& text) {
    out += '"';
    for (const char letter : text) {
      char escape[8];
      if (static_cast<unsigned char>(letter) >= 0x20 && letter != '"' && letter != '\\') out += letter;
      else out.append(escape, static_cast<std::size_t>(std::snprintf(escape, 8, "\\u%04x", letter & 0xff)));
    }
    return out += '"';
  }

 private:
  Kind kind_ = Kind::Null;
  double number_ = 0;
  std::string text_, key_;
  std::vector<Json> items_;

  static bool isExact(double value) { return value > -9007199254740992.0 && value < 9007199254740992.0; }

  RUNBACK_CALL const Json& expect(Kind kind, const char* name) const {
    if (kind_ == kind) return *this;
    throw std::runtime_error(dump().append(" is not ").append(name));
  }

  RUNBACK_CALL static std::string parseText(const char*& at) {
    std::string text;
    for (++at; *at && *at != '"'; ++at) {
      if (*at != '\\') text += *at;
      else if (*++at != 'u') {
        const char* pair = std::strchr("b\bf\fn\nr\rt\t", *at);
        text += pair ? pair[1] : *at;
      } else {
        // Runback escapes only control characters and halves of surrogate pairs this way.
        const char digits[] = {at[1], at[2], at[3], at[4], 0};
        const long code = std::strtol(digits, nullptr, 16);
        if (code < 0x80) text += static_cast<char>(code);
        else text += "\xef\xbf\xbd";
        at += 4;
      }
    }
    ++at;
    return text;
  }
};

struct Field {
  const char* key;
  Json value;
};

RUNBACK_CALL inline Json object(std::initializer_list<Field> fields = {}) {
  Json value(Json::Kind::Object);
  for (const Field& field : fields) value.set(field.key, field.value);
  return value;
}

RUNBACK_CALL inline Json list(std::initializer_list<Json> items = {}) {
  Json value(Json::Kind::List);
  for (const Json& item : items) value.push(item);
  return value;
}

/// The stream of Runback's `createRandom(seed, label)`.
class Random {
 public:
  RUNBACK_CALL explicit Random(long long seed = 0, const std::string& label = "") {
    for (Word part = 0; part < 2; part++) hashSeed(seed, label, part);
  }

  /// Returns a number from 0 up to, but not including, 1.
  double next() {
    const Word a = state_[0], b = state_[1], c = state_[2] ^ a, d = state_[3] ^ b;
    state_[0] = a ^ d;
    state_[1] = b ^ c;
    state_[2] = c ^ (b << 9);
    state_[3] = rotate(d, 11);
    return rotate(b * 5, 7) * 9 / 4294967296.0;
  }

  /// Returns a whole number from `min` to `max`, both included.
  int integer(int min, int max) {
    if (min > max) throw std::range_error("integer() needs min <= max");
    return static_cast<int>(min + static_cast<long long>(next() * (1.0 + max - min)));
  }

  template <class Items>
  const auto& pick(const Items& items) {
    return items.begin()[integer(0, static_cast<int>(items.size()) - 1)];
  }

  template <class Items>
  void shuffle(Items& items) {
    for (int index = static_cast<int>(items.size()) - 1; index > 0; index--)
      std::swap(items.begin()[index], items.begin()[integer(0, index)]);
  }

  RUNBACK_CALL Json save() const {
    Json words;
    for (const Word word : state_) words.push(static_cast<std::int32_t>(word));
    return object().set("state", words);
  }

  RUNBACK_CALL void load(const Json& saved) {
    for (std::size_t at = 0; at < 4; at++) state_[at] = static_cast<Word>(saved["state"].at(at).integer());
  }

 private:
  using Word = std::uint32_t;
  Word state_[4];

  static Word rotate(Word word, int bits) { return word << bits | word >> (32 - bits); }

  static Word avalanche(Word word) {
    word = (word ^ word >> 16) * 0x85ebca6b;
    word = (word ^ word >> 13) * 0xc2b2ae35;
    return word ^ word >> 16;
  }

  /// Sets two words of the state to Runback's hash of the JSON [seed, label, part].
  void hashSeed(long long seed, const std::string& label, Word part) {
    Word a = 0x243f6a88, b = 0x13198a2e;
    const auto mix = [&](Word word) {
      a = rotate(a ^ rotate(word * 0xcc9e2d51, 15) * 0x1b873593, 13) * 5 + 0xe6546b64;
      b = rotate((b ^ word) * 0x9e3779b1, 17) + a;
    };
    mix(3 << 4 | 7);
    if (seed >= -(1 << 27) && seed < 1 << 27) mix(static_cast<Word>(seed) << 4 | 4);
    else {
      const double number = static_cast<double>(seed);
      std::uint64_t bits;
      std::memcpy(&bits, &number, 8);
      for (const Word word : {Word{5}, static_cast<Word>(bits >> 32), static_cast<Word>(bits)}) mix(word);
    }
    // The hash is of UTF-16, which never has more units than UTF-8 has bytes.
    std::vector<Word> units(label.size() + 1);
    Word count = 0;
    for (const char* at = label.c_str(); *at;) {
      Word code = static_cast<unsigned char>(*at++);
      int more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : code >= 0xc0 ? 1 : 0;
      if (more) code &= 0x3fu >> more;
      for (; more > 0 && *at; more--) code = code << 6 | (static_cast<Word>(*at++) & 0x3f);
      if (code > 0xffff) units[count++] = 0xd7c0 + (code >> 10);
      units[count++] = code > 0xffff ? 0xdc00 | (code & 0x3ff) : code;
    }
    mix(count << 4 | 6);
    for (Word at = 0; at < count; at += 2) mix(units[at] | units[at + 1] << 16);
    mix(part << 4 | 4);
    state_[2 * part] = avalanche(a + b);
    state_[2 * part + 1] = avalanche(b ^ state_[2 * part]);
  }
};

struct Setup {
  std::string scenario;
  long long seed = 0;
  Json options;
};

/// Empty text, and a progress of NaN, count as not set.
struct Status {
  /// This is "won", "lost", "draw" or "disabled".
  std::string outcome, reason, state, paused, stalled;
  double progress = __builtin_nan("");
  bool wiped = false;
};

class Link;

/// The hooks of `defineGame`, where the object is the world. Override those that the game has, in public.
class Game {
 public:
  virtual ~Game() = default;
  /// Sets the whole world anew, with the bot's memory.
  virtual void create(const Setup&) = 0;
  virtual Status status(long long tick) = 0;
  virtual Json save() = 0;
  /// An engine that calls `Link::frame` needs no `tick`.
  virtual void tick(const Json& /* inputs */, Link&) { throw std::logic_error("the game has no tick()"); }
  /// Returns this tick's inputs, as a list.
  virtual Json bot(Random&, long long /* tick */) { return list(); }
  virtual Json moves(Random&) { return list(); }
  virtual Json place() { return {}; }
  virtual void load(const Json& /* saved */, const Setup&) {}
  virtual Json fingerprint() { return {}; }
  virtual Json agents() { return list(); }
  virtual Json zones() { return list(); }
  /// A terrain lists its `tiles` row by row, in place of `tileAt`.
  virtual Json terrain(const std::string& /* zone */) { return {}; }
  virtual Json metrics() { return object(); }
  /// Returns the name of the first invariant that is false, or nullptr.
  virtual const char* invariants() { return nullptr; }
  virtual Json diagnostics() { return {}; }
  virtual void dispose() {}
};

/// Says whether Runback started this process as a linked program.
inline bool isLinked() { return std::getenv("RUNBACK_PROTOCOL") != nullptr; }

/// The connection to Runback. Make it early, before any thread starts or file is opened.
class Link {
 public:
  template <class G>
  explicit Link(G& game) : game_(game) {
    Json hooks = list();
    // A member that G does not override has the type of the base's.
#define RUNBACK_HAS(hook) (!std::is_same_v<decltype(&G::hook), decltype(&Game::hook)>)
#define RUNBACK_LIST(hook) if (RUNBACK_HAS(hook)) hooks.push(#hook);
    RUNBACK_LIST(bot) RUNBACK_LIST(moves) RUNBACK_LIST(place) RUNBACK_LIST(load)
    RUNBACK_LIST(fingerprint) RUNBACK_LIST(agents) RUNBACK_LIST(zones) RUNBACK_LIST(terrain)
    RUNBACK_LIST(metrics) RUNBACK_LIST(invariants) RUNBACK_LIST(diagnostics) RUNBACK_LIST(dispose)
    hasBuiltInBot_ = RUNBACK_HAS(moves) && !RUNBACK_HAS(bot);
#undef RUNBACK_LIST
#undef RUNBACK_HAS
    connect(hooks);
  }
  Link(const Link&) = delete;

  /// The tick under way leads from this one to the next.
  long long tick() const { return tick_; }

  /// Ends the last tick, and returns the inputs of the next. It calls the hooks meanwhile.
  RUNBACK_CALL const Json& frame() {
    if (!isPlaying_ || !endTick()) takeOrders();
    beginTick();
    return inputs_;
  }

  /// Adds an event to the record.
  RUNBACK_CALL void emit(const char* event, const Json& data = {}) {
    Json::writeText(beginEntry("event"), event);
    if (!data.isNull()) data.write(journal_.append(",\"data\":"));
    endEntry();
  }

  /// Adds a line to the log at its exact tick, which a print does not have.
  void log(const std::string& line) const { std::fprintf(stderr, "@runback %lld %s\n", tick_, line.c_str()); }

  /// Reports an error that the game plays on from, as the symptom `logged_error`.
  RUNBACK_CALL void logError(const std::string& message) {
    Json::writeText(beginEntry("error"), message).append(",\"hook\":\"").append(hook_);
    journal_.append("\",\"stack\":").append(describeStack(false));
    endEntry();
  }

 private:
  /// An order is answered after this long, so that Runback can tell slow ticks from a hang.
  static constexpr double orderMs = 100;
  static inline Link* current_ = nullptr;
  static inline struct sigaction earlierActions_[NSIG];

  Game& game_;
  std::FILE* orders_ = nullptr;
  int answers_ = -1, restartWish_ = -1;
  const char* volatile hook_ = "create";
  long long tick_ = 0, until_ = 0, botFrom_ = -1, longestAt_ = 0;
  bool isPlaying_ = false, announces_ = false, hasStatus_ = false, hasBuiltInBot_ = false;
  /// Each entry has a comma before it. A signal handler sends only the whole ones.
  std::string journal_, heldMove_;
  volatile std::size_t wholeBytes_ = 0;
  Json order_, inputs_;
  std::size_t nextLogged_ = 0, nextMetrics_ = 0, nextSave_ = 0;
  Status status_;
  Random botRandom_;
  int heldTicks_ = 0;
  double startMs_ = 0, processorStartMs_ = 0, tickStartMs_ = 0, spentMs_ = 0, longestMs_ = 0;

  static double nowMs(clockid_t clock = CLOCK_MONOTONIC) {
    timespec time;
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  }

  RUNBACK_CALL void connect(const Json& hooks) {
    if (!isLinked()) {
      std::fputs("This game is played by `runback start`, from an adapter with `linked: true`.\n", stderr);
      std::exit(1);
    }
    const bool canFork = isAlone();
    // The protocol keeps standard input and output, and all prints go to the log.
    std::fflush(stdout);
    orders_ = fdopen(fcntl(0, F_DUPFD_CLOEXEC, 3), "r");
    answers_ = fcntl(1, F_DUPFD_CLOEXEC, 3);
    const int nothing = ::open("/dev/null", O_RDONLY);
    dup2(nothing, 0);
    close(nothing);
    dup2(2, 1);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    // The first walk of the stack loads a library, which a signal handler must not.
    describeStack(false);
    if (canFork) forkCopies();
    watchFaults();
    Json hello = object().set("protocol", 1).set("hooks", hooks);
    hello.set("builtInBot", hasBuiltInBot_).set("restarts", canFork);
    const std::string line = hello.dump().insert(0, "\n@runback ").append("\n");
    send(line.data(), line.size());
  }

  /// A copy would lack this process's threads, and share its open files and its children.
  RUNBACK_CALL static bool isAlone() {
    struct stat file, nothing;
    // The folder has two links of its own, and one for each thread.
    if (stat("/proc/self/task", &file) != 0 || file.st_nlink != 3 || hasChildren()) return false;
    if (stat("/dev/null", &nothing) != 0) return false;
    DIR* folder = opendir("/proc/self/fd");
    bool holdsNothing = folder != nullptr;
    int pipeEnds = 0;
    while (const dirent* entry = folder ? readdir(folder) : nullptr) {
      const int number = std::atoi(entry->d_name);
      if (number <= 2 || number == dirfd(folder) || fstat(number, &file) != 0) continue;
      if (S_ISCHR(file.st_mode) && file.st_rdev == nothing.st_rdev) continue;
      // A launcher script may leave one end of a pipe open, which can hold nothing for a later run.
      holdsNothing &= S_ISFIFO(file.st_mode) && ++pipeEnds == 1;
    }
    if (folder) closedir(folder);
    return holdsNothing;
  }

  static bool hasChildren() {
    siginfo_t child;
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
  }

  /// Returns in one fresh copy of this process after another.
  void forkCopies() {
    int wishes[2];
    if (pipe(wishes) != 0) std::abort();
    fcntl(wishes[0], F_SETFL, O_NONBLOCK);
    restartWish_ = wishes[1];
    std::signal(SIGQUIT, SIG_IGN);
    while (const pid_t child = fork()) {
      int ending = 0;
      char wish;
      if (child < 0) std::abort();
      while (waitpid(child, &ending, 0) < 0 && errno == EINTR) {}
      if (::read(wishes[0], &wish, 1) == 1) continue;
      if (!WIFSIGNALED(ending)) _exit(WEXITSTATUS(ending));
      std::signal(WTERMSIG(ending), SIG_DFL);
      std::raise(WTERMSIG(ending));
      _exit(1);
    }
  }

  void watchFaults() {
    // A handler needs a stack of its own, since the game's may have overflowed.
    static char handlerStack[1 << 17];
    stack_t stack{};
    stack.ss_sp = handlerStack;
    stack.ss_size = sizeof handlerStack;
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_handler = onSignal;
    action.sa_flags = SA_ONSTACK;
    current_ = this;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGQUIT})
      sigaction(number, &action, &earlierActions_[number]);
    std::set_terminate(onUncaught);
  }

  /// Says where the game stood when it crashed, or when Runback found it hung.
  RUNBACK_CALL static void onSignal(int number) {
    current_->announce(describeStack(true));
    if (number == SIGQUIT) _exit(1);
    sigaction(number, &earlierActions_[number], nullptr);
    std::raise(number);
  }

  /// The stack is still that of the throw, and Runback has yet to read the world.
  static void onUncaught() {
    static bool isRepeated = false;
    if (isRepeated || !std::current_exception()) std::abort();
    isRepeated = true;
    current_->answerFault(describeStack(false));
    current_->takeOrders();
    std::abort();
  }

  /// Gives the stack as JSON, with the addresses that Runback looks up. It allocates nothing.
  RUNBACK_CALL static const char* describeStack([[maybe_unused]] bool inHandler) {
#ifdef __GLIBC__
    static char text[1 << 15], program[512];
    if (!*program && readlink("/proc/self/exe", program, sizeof program - 1) < 0) return "[]";
    void* frames[40];
    const int count = backtrace(frames, 40);
    // A handler's stack begins with this function, the handler, and the return from the signal.
    const int first = inHandler ? 3 : 1;
    int length = 0;
    for (int index = first; index < count; index++) {
      // A return address lies just past its call.
      struct Place {
        std::uintptr_t address;
        const char* module;
      } place{reinterpret_cast<std::uintptr_t>(frames[index]) - !(inHandler && index == first), nullptr};
      const auto search = [](dl_phdr_info* module, std::size_t, void* data) {
        Place& found = *static_cast<Place*>(data);
        for (int at = 0; at < module->dlpi_phnum; at++) {
          const auto& part = module->dlpi_phdr[at];
          if (part.p_type != PT_LOAD || found.address - module->dlpi_addr - part.p_vaddr >= part.p_memsz) continue;
          found = {found.address - module->dlpi_addr, *module->dlpi_name ? module->dlpi_name : program};
          return 1;
        }
        return 0;
      };
      if (!dl_iterate_phdr(search, &place) || std::strpbrk(place.module, "\"\\\n\t")) continue;
      length += std::snprintf(text + length, 800, ",{\"module\":\"%.700s\",\"address\":%zu}", place.module,
                              static_cast<std::size_t>(place.address));
    }
    if (length > 0) return *text = '[', std::strcpy(text + length, "]"), text;
#endif
    return "[]";
  }

  void send(const char* bytes, std::size_t count) const {
    while (count > 0) {
      const ssize_t written = ::write(answers_, bytes, count);
      if (written < 0 && errno != EINTR) _exit(1);
      if (written > 0) bytes += written, count -= static_cast<std::size_t>(written);
    }
  }

  /// A signal handler calls this, so it allocates nothing.
  RUNBACK_CALL void announce(const char* stack = nullptr) {
    char head[96];
    std::snprintf(head, sizeof head, "\n@runback {\"call\":\"%s\",\"tick\":%lld,\"journal\":[", hook_, tick_);
    send(head, std::strlen(head));
    if (wholeBytes_ > 0) send(journal_.data() + 1, wholeBytes_ - 1);
    for (const char* part : {stack ? "],\"stack\":" : "]", stack ? stack : "", "}\n"}) send(part, std::strlen(part));
    wholeBytes_ = 0;
    journal_.clear();
  }

  RUNBACK_CALL void answer(const char* key = "value", const std::string& json = "null") {
    std::string line = "\n@runback {\"tick\":";
    Json::writeNumber(line, static_cast<double>(tick_)).append(",\"journal\":[");
    if (wholeBytes_ > 0) line.append(journal_, 1, wholeBytes_ - 1);
    line.append("],\"").append(key).append("\":").append(json).append("}\n");
    wholeBytes_ = 0;
    journal_.clear();
    isPlaying_ = false;
    send(line.data(), line.size());
  }

  /// Answers with the exception that is being handled.
  RUNBACK_CALL void answerFault(const char* stack) {
    std::string fault = "{\"message\":";
    try {
      std::rethrow_exception(std::current_exception());
    } catch (const std::exception& error) {
      Json::writeText(fault, error.what());
    } catch (...) {
      Json::writeText(fault, "threw what is no std::exception");
    }
    answer("fault", fault.append(",\"hook\":\"").append(hook_).append("\",\"stack\":").append(stack).append("}"));
  }

  RUNBACK_CALL std::string& beginEntry(const char* key) {
    Json::writeNumber(journal_.append(",{\"tick\":"), static_cast<double>(tick_));
    return journal_.append(",\"").append(key).append("\":");
  }

  void endEntry() { wholeBytes_ = journal_.append("}").size(); }

  RUNBACK_CALL void note(const char* key, const Json& value) {
    value.write(beginEntry(key));
    endEntry();
  }

  void enter(const char* hook) {
    hook_ = hook;
    if (announces_) announce();
  }

  /// Returns at the first order to play.
  RUNBACK_CALL void takeOrders() {
    static char* line = nullptr;
    static std::size_t capacity = 0;
    while (getline(&line, &capacity, orders_) > 0) {
      const char* at = line;
      order_ = Json::parse(at);
      announces_ = !order_["announce"].isNull();
      if (order_["order"] == "play") return beginOrder();
      if (order_["order"] == "open") {
        open();
        continue;
      }
      try {
        answer("value", obey().dump());
      } catch (...) {
        answerFault("[]");
      }
    }
    _exit(0);
  }

  RUNBACK_CALL void open() {
    const Json &given = order_["setup"], &from = order_["from"];
    const Setup setup{given["scenario"].text(), given["seed"].integer(), given["options"]};
    setenv("RUNBACK_SETUP", given.dump().c_str(), 1);
    std::srand(static_cast<unsigned>(setup.seed));
    tick_ = from.isNull() ? 0 : from["tick"].integer();
    botRandom_ = Random(setup.seed, "runback:bot");
    hasStatus_ = false;
    heldTicks_ = 0;
    enter(from.isNull() ? "create" : "load");
    if (from.isNull()) game_.create(setup);
    else game_.load(from["state"], setup);
    judge();
    answer();
  }

  RUNBACK_CALL Json obey() {
    const Json& name = order_["order"];
    if (name == "read") return read(order_["hook"]);
    if (name == "close") return enter("dispose"), game_.dispose(), Json();
    if (name == "restart" && restartWish_ >= 0) {
      // Only the end of the whole program ends what a run has started.
      _exit(hasChildren() || ::write(restartWish_, "r", 1) == 1 ? 0 : 1);
    }
    if (!(name == "check")) throw std::runtime_error(name.dump().append(" is no known order"));
    std::fputs(order_["print"].text().c_str(), stdout);
    Random random(order_["seed"].integer(), order_["label"].text());
    Json draws = list();
    for (long long left = order_["draws"].integer(); left > 0; left--) draws.push(random.next());
    return object().set("echo", order_["echo"]).set("draws", draws);
  }

  RUNBACK_CALL Json read(const Json& hook) {
    static const struct {
      const char* name;
      Json (Game::*call)();
    } plainHooks[] = {{"save", &Game::save},   {"fingerprint", &Game::fingerprint}, {"agents", &Game::agents},
                      {"zones", &Game::zones}, {"diagnostics", &Game::diagnostics}, {"metrics", &Game::metrics}};
    for (const auto& plain : plainHooks)
      if (hook == plain.name) return enter(plain.name), (game_.*plain.call)();
    if (hook == "terrain") return enter("terrain"), game_.terrain(order_["zone"].text());
    enter("bot");
    if (hook == "place") return game_.place();
    if (!(hook == "moves")) throw std::runtime_error(hook.dump().append(" is no known hook"));
    Random random(order_["seed"].integer());
    return game_.moves(random);
  }

  void beginOrder() {
    until_ = order_["until"].integer();
    botFrom_ = order_["botFrom"].isNull() ? -1 : order_["botFrom"].integer();
    nextLogged_ = nextMetrics_ = nextSave_ = 0;
    spentMs_ = longestMs_ = 0;
    longestAt_ = tick_;
    isPlaying_ = true;
    processorStartMs_ = nowMs(CLOCK_PROCESS_CPUTIME_ID);
    startMs_ = nowMs();
  }

  void beginTick() {
    if (botFrom_ >= 0) {
      enter("bot");
      inputs_ = hasBuiltInBot_ ? pickMove() : game_.bot(botRandom_, tick_);
      if (inputs_.isNull()) inputs_ = list();
      if (inputs_.kind() != Json::Kind::List) throw std::logic_error("bot() must return a list of inputs");
    }
    if (botFrom_ < 0 || tick_ < botFrom_) {
      const Json &ticks = order_["log"]["ticks"], &inputs = order_["log"]["inputs"];
      inputs_ = list();
      while (nextLogged_ < ticks.size() && ticks.at(nextLogged_).integer() == tick_)
        inputs_.push(inputs.at(nextLogged_++));
    } else if (inputs_.size() > 0) note("inputs", inputs_);
    enter("tick");
    tickStartMs_ = nowMs();
  }

  /// Says whether the order goes on, and answers it if not.
  bool endTick() {
    const double endMs = nowMs(), tookMs = endMs - tickStartMs_;
    spentMs_ += tookMs;
    if (tookMs > longestMs_) longestMs_ = tookMs, longestAt_ = tick_;
    tick_++;
    const bool playsOn = judge();
    try {
      readIfDue("metrics", nextMetrics_);
      readIfDue("save", nextSave_);
    } catch (...) {
      answerFault("[]");
      return false;
    }
    if (playsOn && tick_ < until_ && endMs - startMs_ < orderMs) return true;
    // Time in which the process did not run is no cost of the game's.
    const double processorMs = nowMs(CLOCK_PROCESS_CPUTIME_ID) - processorStartMs_, wallMs = nowMs() - startMs_;
    std::string cost = "{\"ms\":";
    Json::writeNumber(cost, processorMs < wallMs ? spentMs_ * processorMs / wallMs : spentMs_);
    Json::writeNumber(cost.append(",\"slowest\":{\"tick\":"), static_cast<double>(longestAt_));
    Json::writeNumber(cost.append(",\"ms\":"), longestMs_ < processorMs ? longestMs_ : processorMs);
    answer("cost", cost.append("}}"));
    return false;
  }

  RUNBACK_CALL void readIfDue(const char* hook, std::size_t& next) {
    const Json& ticks = order_["readAt"][hook];
    if (next == ticks.size() || ticks.at(next).integer() != tick_) return;
    next++;
    const Json value = read(hook);
    value.write(Json::writeText(beginEntry("read"), hook).append(",\"value\":"));
    endEntry();
  }

  /// Notes the status and the invariants, and says whether the order may go on.
  RUNBACK_CALL bool judge() {
    enter("status");
    const Status now = game_.status(tick_), &last = status_;
    const bool hasProgress = now.progress == now.progress;
    const bool isAlike = hasStatus_ && now.outcome == last.outcome && now.wiped == last.wiped &&
                         now.paused.empty() == last.paused.empty() && now.stalled.empty() == last.stalled.empty() &&
                         hasProgress == (last.progress == last.progress);
    if (!isAlike || (hasProgress && now.progress != last.progress) || now.reason != last.reason ||
        now.state != last.state || now.paused != last.paused || now.stalled != last.stalled) {
      const std::size_t start = beginEntry("status").size();
      writeField("outcome", now.outcome);
      writeField("reason", now.reason);
      writeField("state", now.state);
      writeField("paused", now.paused);
      writeField("stalled", now.stalled);
      if (hasProgress) Json::writeNumber(journal_.append(",\"progress\":"), now.progress);
      if (now.wiped) journal_.append(",\"wiped\":true");
      journal_.replace(start, 1, "{").append("}");
      endEntry();
      status_ = now;
      hasStatus_ = true;
    }
    enter("invariants");
    const char* broken = game_.invariants();
    if (broken) note("broken", broken);
    return isAlike && !broken;
  }

  RUNBACK_CALL void writeField(const char* key, const std::string& text) {
    if (!text.empty()) Json::writeText(journal_.append(",\"").append(key).append("\":"), text);
  }

  /// Runback's built-in bot holds a move, or none, for 1 to 32 ticks.
  RUNBACK_CALL Json pickMove() {
    const bool isHolding = heldTicks_-- > 0;
    if (isHolding && heldMove_.empty()) return list();
    const Json moves = game_.moves(botRandom_);
    for (const Json& move : moves)
      if (isHolding && move.dump() == heldMove_) return list().push(move);
    const auto index = static_cast<std::size_t>(botRandom_.integer(0, static_cast<int>(moves.size())));
    heldTicks_ = moves.size() == 0 ? 0 : botRandom_.integer(1, 1 << botRandom_.integer(0, 5)) - 1;
    heldMove_ = index < moves.size() ? moves.at(index).dump() : "";
    return index < moves.size() ? list().push(moves.at(index)) : list();
  }
};

/// Plays the game for Runback until the process is ended.
template <class G>
[[noreturn]] void serve(G& game) {
  Link link(game);
  for (;;) static_cast<Game&>(game).tick(link.frame(), link);
}

}  // namespace runback

#undef RUNBACK_CALL
#endif
