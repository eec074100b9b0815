import { AgentText } from "@/components/agent-text/text";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { type Reply, textIsNote } from "@/lib/present/decision-draft";
import type { Question } from "@/lib/protocol/requests";

interface Props {
  question: Question;
  /** Hides the question's text, because the page's title repeats it. */
  hideText: boolean;
  reply: Reply;
  onChange: (reply: Reply) => void;
}

export function QuestionField({ question, hideText, reply, onChange }: Props) {
  const { options = [], multiple } = question;
  function choose(label: string, on: boolean) {
    const others = multiple ? reply.chosen.filter((one) => one !== label) : [];
    onChange({ ...reply, chosen: on ? [...others, label] : others });
  }
  const own = options.length === 0 ? "Your answer" : multiple ? "Anything else" : "Or answer in your own words";
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className={hideText ? "sr-only" : "mb-2 font-semibold"}>
        <AgentText max={Infinity}>{question.text}</AgentText>
        {multiple && <span className="font-normal text-muted text-sm"> · choose any</span>}
      </legend>
      {options.map(({ label, description, preview, recommended }) => (
        <label
          key={label}
          className="flex min-h-11 cursor-pointer gap-3 rounded-xl border border-line px-3 py-2.5 hover:border-edge has-checked:border-ask has-checked:bg-ask-soft"
        >
          <input
            type={multiple ? "checkbox" : "radio"}
            name={question.id}
            checked={reply.chosen.includes(label)}
            onChange={(event) => choose(label, event.target.checked)}
            className="mt-0.5 size-5 shrink-0 accent-ask"
          />
          <span className="min-w-0">
            <span className="font-semibold">
              <AgentText max={Infinity}>{label}</AgentText>
            </span>
            {recommended && <span className="text-ask text-sm"> · recommended</span>}
            <span className="block text-muted text-sm">
              <AgentText max={Infinity}>{description ?? ""}</AgentText>
            </span>
            {preview && (
              <code className="mt-2 block whitespace-pre-wrap break-all border-line border-t pt-2 font-mono text-xs">
                <AgentText max={20_000}>{preview}</AgentText>
              </code>
            )}
          </span>
        </label>
      ))}
      <div className="pt-1">
        <TextArea
          label={textIsNote(question, reply) ? "Note for the agent" : own}
          rows={2}
          className="min-h-16"
          data-focus-key="m"
          value={reply.text}
          onChange={(event) => onChange({ ...reply, text: event.target.value })}
        />
      </div>
      {textIsNote(question, reply) && (
        <Button variant="quiet" className="-mb-2" onClick={() => onChange({ ...reply, chosen: [] })}>
          Clear the choice
        </Button>
      )}
    </fieldset>
  );
}
