import type { ComponentChildren } from 'preact';

export type TableColumn<Row> = [
  head: string,
  cell: (row: Row) => ComponentChildren,
  classes?: string,
];

interface TableProps<Row> {
  rows: Row[];
  columns: (TableColumn<Row> | false)[];
}

export function PlainTable<Row>(props: TableProps<Row>) {
  const columns = props.columns.filter((column) => column !== false);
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
          <tr key={at}>
            {columns.map(([, cell, classes], index) => (
              <td key={index} class={classes}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function DataTable<Row>(props: TableProps<Row>) {
  return (
    <div class="data-table">
      <PlainTable {...props} />
    </div>
  );
}
