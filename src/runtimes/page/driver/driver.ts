// Carries out a run's orders in a tab, and turns a hang, too much memory or a death into its fault.
import { describeEmergency } from '../../../game/limits.js';
import { type Answer, hookOfRead, type Order, type RemoteFault } from '../../remote/protocol.js';
import type { DriverSettings, PageMessage, RealTimeCall } from '../page-link.js';
import { Cdp } from './cdp.js';
import { Requests } from './requests.js';
import { Tab } from './tab.js';
import { usageOf } from './usage.js';
import { type Emergency, POLL_MS, type RunLimits, Watch } from './watch.js';

/** A tab is replaced once earlier runs have left this share of the memory limit in it. */
const LEFTOVER_SHARE = 0.25;

export class Driver {
  readonly requests: Requests;
  readonly realTime: RealTimeCall[] = [];
  private readonly settings: DriverSettings;
  private cdp!: Cdp;
  private tab: Tab | undefined;
  private loads = 0;
  private tick = 0;
  private limits: RunLimits = { hangTimeoutS: 0, memoryMb: 0 };
  private drawFrom: number | null = null;
  /** A picture of this run lacked a frame that was skipped. */
  private drawsAll = false;
  /** Once a run has read pixels back, all later ones draw. */
  private readsPixels = false;
  /** The page has read pixels that were not drawn, perhaps between two orders. */
  private lacksPixels = false;
  /** The debugger slows a page, so it is on only once a run has needed it to say where it stood. */
  private debugs = false;
  /** This ended the last order, in a tab with no debugger. */
  private unplaced: { kind: Emergency; watch: Watch } | undefined;
  /** These orders lead to the run's present tick. */
  private played: Order[] = [];
  private pending: { order: Order; watch: Watch; end(answer: Answer | 'redraw'): void } | undefined;
  /** This says how the tab was lost, until a run has been told. */
  private loss: string | undefined;
  private isPolling = false;

  constructor(settings: DriverSettings) {
    this.settings = settings;
    this.requests = new Requests(settings.build);
    setInterval(() => void this.poll(), POLL_MS);
  }

  async launch(): Promise<void> {
    this.cdp = new Cdp(this.settings.chromium, this.settings.folder, this.settings.headed);
    this.cdp.on('death', () => this.lose('Chromium died'));
    await this.cdp.send('Browser.getVersion');
  }

  async serve(order: Order, limits: RunLimits, drawFrom: number | null): Promise<Answer> {
    this.limits = limits;
    this.drawFrom = drawFrom;
    if (order.order === 'open') {
      [this.played, this.tick, this.drawsAll, this.unplaced] = [[], 0, false, undefined];
      this.requests.beginRun();
      this.realTime.length = 0;
      await this.readyTab();
    }
    // A short run may fall between two polls.
    if (order.order === 'close' && (await this.isOver(limits.memoryMb))) {
      void this.closeTab();
      const message = describeEmergency('memory', limits);
      return { tick: this.tick, fault: { hook: 'tick', kind: 'memory', message } };
    }
    let answer: Answer | 'redraw' = this.lacksPixels ? 'redraw' : await this.exchange(order);
    if (answer === 'redraw') {
      // The run repeats, so playing it again with drawing on gives the pixels that it asked for.
      [this.readsPixels, this.lacksPixels] = [true, false];
      for (const again of [...this.played, order]) {
        answer = (await this.exchange(again)) as Answer;
        if (!this.tab) break;
      }
    }
    if (this.unplaced) answer = (await this.placeEmergency(order)) ?? answer;
    const { tick } = answer as Answer;
    this.tick = tick;
    if (order.order === 'open') this.played.push(order);
    if (order.order === 'play') this.played.push({ ...order, until: tick });
    return answer as Answer;
  }

  /** Gives the page's picture, as a JPEG in base64. */
  async picture(): Promise<string | undefined> {
    if (await this.tab?.lacksDrawing()) {
      this.drawsAll = true;
      for (const again of this.played) await this.exchange(again);
    }
    return this.tab?.screenshot();
  }

  /** Ends the order under way, and closes its tab. */
  discard(): void {
    this.lose('the run was stopped');
  }

  /** Plays the run again with the debugger, for the tick, the inputs and the stack of its fault. */
  private async placeEmergency(order: Order): Promise<Answer | undefined> {
    const { kind, watch } = this.unplaced ?? {};
    [this.unplaced, this.debugs] = [undefined, true];
    await this.readyTab();
    for (const again of this.played) await this.exchange(again);
    const answer = await this.exchange(order, kind === 'hang' ? watch : undefined);
    void this.closeTab();
    return answer !== 'redraw' && answer.fault?.kind === kind ? answer : undefined;
  }

  private async isOver(memoryMb: number): Promise<boolean> {
    if (!this.tab || memoryMb === 0) return false;
    const usage = await usageOf(this.cdp, this.tab).catch(() => undefined);
    return (usage?.memoryMb ?? 0) > memoryMb;
  }

  private async readyTab(): Promise<void> {
    if (await this.isOver(this.limits.memoryMb * LEFTOVER_SHARE)) await this.closeTab();
    if (this.cdp.death) await this.launch();
    this.loss = undefined;
    if (this.tab) return;
    const tab = new Tab(this.cdp, this.requests, {
      onMessage: (message) => this.onMessage(message),
      onLoss: (how) => this.lose(how),
    });
    await this.cdp.orKill(tab.create(this.settings, this.debugs));
    this.tab = tab;
  }

  private exchange(order: Order, first?: Watch): Promise<Answer | 'redraw'> {
    return new Promise((resolve) => {
      const pending = {
        order,
        watch: new Watch(order, this.limits, first),
        end: (answer: Answer | 'redraw') => {
          this.pending = undefined;
          resolve(answer);
        },
      };
      this.pending = pending;
      const { tab } = this;
      if (!tab) return this.lose(this.loss ?? "the page's tab died");
      const drawFrom = this.readsPixels || this.drawsAll ? 0 : this.drawFrom;
      const sent =
        order.order === 'open'
          ? tab.load({ load: ++this.loads, open: order, drawFrom })
          : tab.order(order, drawFrom);
      sent.catch((error: Error) => this.pending === pending && this.lose(error.message));
    });
  }

  private onMessage(message: PageMessage): void {
    if (message.load !== this.loads) return;
    if ('answer' in message) this.pending?.end(message.answer);
    else if ('beat' in message) this.pending?.watch.beat();
    else if ('realTime' in message) this.realTime.push(message.realTime);
    else if ('blocked' in message) this.requests.noteBlocked(message.blocked);
    else {
      this.lacksPixels = true;
      this.pending?.end('redraw');
    }
  }

  private lose(how: string): void {
    this.loss = how;
    void this.closeTab();
    this.pending?.end({ tick: this.tick, fault: this.faultOf('exit', how) });
  }

  private async closeTab(): Promise<void> {
    const { tab } = this;
    this.tab = undefined;
    await tab?.close();
  }

  private faultOf(kind: RemoteFault['kind'], message: string): RemoteFault {
    const order = this.pending?.order;
    const hooks = { open: 'create', play: 'tick', close: 'dispose' } as const;
    return {
      kind,
      message,
      hook: order?.order === 'read' ? hookOfRead(order) : hooks[order?.order ?? 'play'],
    };
  }

  private async poll(): Promise<void> {
    const { tab } = this;
    if (!tab || !this.pending || this.isPolling) return;
    this.isPolling = true;
    const usage = await usageOf(this.cdp, tab).catch(() => undefined);
    const watch = this.tab === tab ? this.pending?.watch : undefined;
    const kind = usage && watch?.check(usage);
    if (watch && kind) await this.endRun(tab, kind, watch);
    this.isPolling = false;
  }

  /** The page's own account has the inputs that led to the fault, which its replay needs. */
  private async endRun(tab: Tab, kind: Emergency, watch: Watch): Promise<void> {
    const { pending } = this;
    const fault = this.faultOf(kind, describeEmergency(kind, watch.limits));
    if (!this.debugs) this.unplaced = { kind, watch };
    const sofar = this.debugs ? await tab.interrupt() : undefined;
    if (this.tab !== tab) return;
    // An order that was answered meanwhile leaves the fault to the next one.
    const answer = this.pending === pending ? sofar : undefined;
    void this.closeTab();
    this.loss = fault.message;
    const { hook = fault.hook, stack } = answer?.fault ?? {};
    this.pending?.end({ tick: this.tick, ...answer, fault: { ...fault, hook, stack } });
  }
}
