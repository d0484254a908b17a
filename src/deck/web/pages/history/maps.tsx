import './maps.css';
import type { MapDrawing } from '../../../../views/result-view.js';

export function Maps({ maps }: { maps: MapDrawing[] }) {
  return (
    <div class="reached-maps">
      {maps.map(({ title, width, height, layers }) => (
        <figure key={title}>
          <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label={title}>
            {layers.map(({ label, color, path }) => (
              <path key={label} d={path} fill={color} />
            ))}
          </svg>
          <figcaption>
            {maps.length > 1 && <strong>{title}</strong>}
            {layers.map(({ label, color }) => (
              <span key={label}>
                <i style={{ background: color }} /> {label}
              </span>
            ))}
          </figcaption>
        </figure>
      ))}
    </div>
  );
}
