import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Confirm } from "./dialog.tsx";

export interface Question {
  title: string;
  verb: string;
  text: ComponentChildren;
  /** The failure that a no becomes. */
  otherwise: string;
}

/** Rejects unless the person agrees. */
export type Ask = (question: Question) => Promise<void>;

/** A question in the middle of a form's send. Draw the dialog beside the form. Once that has gone, the answer is no. */
export function useConsent(): [Ask, VNode | undefined] {
  const [open, setOpen] = useState<Question & { answer(isYes: boolean): void }>();
  const gone = useRef(Promise.withResolvers<false>()).current;
  useLayoutEffect(() => () => gone.resolve(false), []);

  async function ask(question: Question): Promise<void> {
    const answered = new Promise<boolean>((answer) => setOpen({ ...question, answer }));
    const isYes = await Promise.race([answered, gone.promise]);
    setOpen(undefined);
    if (!isYes) throw new Error(question.otherwise);
  }

  const dialog = open && (
    <Confirm
      key={open.answer}
      title={open.title}
      verb={open.verb}
      act={async () => open.answer(true)}
      onClose={() => open.answer(false)}
    >
      {open.text}
    </Confirm>
  );
  return [ask, dialog];
}
