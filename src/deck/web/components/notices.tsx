import type { ComponentChildren } from 'preact';
import type { Loaded } from '../api.js';

/** Draws the parts of a message that are in backticks as code. */
export function Message({ text }: { text: string }) {
  return (
    <>
      {text
        .split('`')
        .map((part, index) => (index % 2 === 1 ? <code key={part}>{part}</code> : part))}
    </>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <p class="placeholder" role="status">
      <span class="spinner" /> {what}…
    </p>
  );
}

type ErrorNoticeProps = { message: string; onRetry?(): void; onClose?(): void };

export function ErrorNotice({ message, onRetry, onClose }: ErrorNoticeProps) {
  return (
    <div class="notice bad" role="alert">
      <p>
        <Message text={message} />
      </p>
      {(onRetry ?? onClose) && (
        <button type="button" onClick={onRetry ?? onClose}>
          {onRetry ? 'Try again' : 'Close'}
        </button>
      )}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="placeholder empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

interface WhenLoadedProps<T> {
  loaded: Loaded<T>;
  /** The spinner shows this text, such as "Reading the history". */
  what: string;
  children(data: T): ComponentChildren;
}

export function WhenLoaded<T>({ loaded, what, children }: WhenLoadedProps<T>) {
  if (loaded.error !== undefined)
    return <ErrorNotice message={loaded.error} onRetry={loaded.retry} />;
  return loaded.data === undefined ? <Loading what={what} /> : children(loaded.data);
}

export function Warnings({ messages }: { messages: string[] }) {
  return messages.map((message) => (
    <div key={message} class="notice warn">
      <p>
        <Message text={message} />
      </p>
    </div>
  ));
}
