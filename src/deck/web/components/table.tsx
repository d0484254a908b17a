import type { ComponentChildren } from 'preact';

export type TableColumn<Row> = [
  head: string,
  cell: (row: Row) => ComponentChildren,
  classes?: string,
];

interface TableProps<Row> {
  rows: Row[];
  columns: (TableColumn<Row> | false)[];
  /** A click anywhere on a row calls this. The row must also hold a link, for the keyboard. */
  onOpen?(row: Row): void;
}

export function PlainTable<Row>(props: TableProps<Row>) {
  const columns = props.columns.filter((column) => column !== false);
  const open = (row: Row) => (event: MouseEvent) => {
    const isOwn = !(event.target as Element).closest('a') && !getSelection()?.toString();
    if (isOwn) props.onOpen?.(row);
  };
  return (
    <table>
      <thead>
        <tr>
          {columns.map(([head, , classes], index) => (
            <th key={index} class={classes}>
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {props.rows.map((row, at) => (
          <tr key={at} onClick={open(row)}>
            {columns.map(([head, cell, classes], index) => (
              <td key={index} class={classes} data-label={head}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
