import type { ComponentChildren } from 'preact';

interface Titled {
  title: ComponentChildren;
  /** Buttons and links, at the right. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** Its children are the line under the title. */
export function PageHead({ title, actions, children }: Titled) {
  return (
    <div class="page-head">
      <div>
        <h1>{title}</h1>
        {children && <p class="muted">{children}</p>}
      </div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

export function Card({ title, actions, children }: Titled) {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** A figure with its name, in a `.stats` row. */
export function Stat({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="stat">
      <span>{label}</span>
      <strong>{children}</strong>
    </div>
  );
}
