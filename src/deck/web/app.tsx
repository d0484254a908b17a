import './styles/base.css';
import './styles/components.css';
import { render } from 'preact';
import { useEffect, useErrorBoundary, useState } from 'preact/hooks';
import { type Address, link, useAddress } from './address.js';
import { NoToken, useTokenRefusal } from './components/no-token.js';
import { Empty, ErrorNotice, Warnings } from './components/notices.js';
import { PAGES, TABS } from './pages/index.js';
import { SnapshotDrop } from './pages/run/snapshot-drop.js';
import { usePlace } from './place.js';
import { usePageWarnings } from './warnings.js';

const THEMES = ['system', 'light', 'dark'];

function ThemeButton() {
  const [theme, setTheme] = useState(localStorage.getItem('theme') ?? 'system');
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
    localStorage.setItem('theme', theme);
  }, [theme]);
  const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] as string;
  return (
    <button type="button" class="quiet" onClick={() => setTheme(next)} title={`Switch to ${next}`}>
      Theme: {theme}
    </button>
  );
}

function Page({ address }: { address: Address }) {
  const [error, reset] = useErrorBoundary();
  const page = PAGES.get(address.page || 'launch');
  if (error) return <ErrorNotice message={`This page cannot be drawn: ${error}`} onRetry={reset} />;
  if (page) return <page.view {...address} />;
  return (
    <Empty title="There is no such page">
      <a href={link('history')}>Go to the history</a>
    </Empty>
  );
}

function PageWarnings() {
  return <Warnings messages={usePageWarnings()} />;
}

function App() {
  const address = useAddress();
  const refusal = useTokenRefusal();
  usePlace(address);
  const tab = PAGES.get(address.page || 'launch')?.tab;
  useEffect(() => {
    document.title = [address.id || tab, 'Runback Deck'].filter(Boolean).join(' · ');
  }, [address.page, address.id]);
  return (
    <>
      <header class="top">
        <a class="brand" href={link('launch')}>
          <img src="/icon.svg" alt="" width="22" height="22" /> Runback
        </a>
        <nav aria-label="Pages">
          {TABS.map((name) => (
            <a
              key={name}
              href={link(name.toLowerCase())}
              aria-current={name === tab ? 'page' : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <ThemeButton />
      </header>
      <main>
        {refusal ? (
          <NoToken refusal={refusal} />
        ) : (
          <SnapshotDrop key={`${address.page}/${address.id}`}>
            <PageWarnings />
            <Page address={address} />
          </SnapshotDrop>
        )}
      </main>
    </>
  );
}

render(<App />, document.body);
