export const EXTENSIONS = {
  html: ['.html', '.htm'],
  markdown: ['.md', '.markdown'],
  junit: ['.xml'],
  csv: ['.csv'],
};

export type ReportFormat = keyof typeof EXTENSIONS;
export const FORMATS = Object.keys(EXTENSIONS) as ReportFormat[];
