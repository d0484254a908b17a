import { type PlotOptions, plot } from '@observablehq/plot';
import { useEffect, useRef, useState } from 'preact/hooks';

interface ChartProps {
  /** Screen readers read the label. */
  label: string;
  /** It is called again when the width or `inputs` change. Colours may be CSS variables. */
  draw(width: number): PlotOptions;
  inputs: unknown[];
}

/** Draws an Observable Plot as wide as its container. */
export function Chart({ label, draw, inputs }: ChartProps) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setWidth(Math.floor(entry?.contentRect.width ?? 0)),
    );
    observer.observe(holder.current as HTMLDivElement);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (width === 0) return;
    const figure = plot({ width, className: 'plot', ariaLabel: label, ...draw(width) });
    // The content security policy allows no inline styles, so components.css has these rules.
    for (const style of figure.querySelectorAll('style')) style.remove();
    holder.current?.replaceChildren(figure);
  }, [width, ...inputs]);
  return <div class="chart" ref={holder} />;
}
