import type { ComponentChildren } from 'preact';

interface Titled {
  title: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** The children go on the line under the title. */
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

export function Stat({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="stat">
      <span>{label}</span>
      <strong>{children}</strong>
    </div>
  );
}

/** Lists each value once, in a select or a datalist. */
export function OptionList({ values }: { values: string[] }) {
  return [...new Set(values)].map((value) => (
    <option key={value} value={value}>
      {value}
    </option>
  ));
}
