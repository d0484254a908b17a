import type { Symptom } from '../formats/symptom.js';
import {
  allowAdvice,
  describeSymptom,
  symptomDetails,
  symptomTick,
} from '../views/symptom-wording.js';
import { dim, lines, paintStatus, printable, section, table } from './text.js';

/** An empty list gives `none`, which may be nothing. */
export function formatSymptoms(symptoms: Symptom[], none = '', title = 'Symptoms'): string {
  if (symptoms.length === 0) return section(title, none);
  const rows = printable(symptoms).map((symptom) => {
    const details = symptomDetails(symptom);
    return [
      paintStatus({ text: symptom.kind, tone: 'warn' }),
      symptomTick(symptom),
      lines(describeSymptom(symptom), details && dim(details)),
    ];
  });
  return section(title, lines(table(rows), dim(printable(allowAdvice(symptoms)))));
}
