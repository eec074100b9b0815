import { VerbatimText } from "@/components/agent-text/text";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Field, TextArea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { Switch } from "@/components/ui/switch";
import type { MatchOf, RuleMatch } from "@/lib/protocol/rules";
import { indented } from "@/lib/text/format";

interface Props<Match> {
  match: Match;
  approving: boolean;
  /** Its place, where several commands are saved together. */
  index?: number;
  onChange: (match: RuleMatch) => void;
}

const AS_TYPED = { autoCapitalize: "none", autoCorrect: "off", spellCheck: false, className: "font-mono" };

function CommandFields({ match, approving, index, onChange }: Props<MatchOf<"command">>) {
  const hint = approving
    ? "Also in a longer line, if rules approve every command in it."
    : "Also rejected inside a longer command line.";
  return (
    <>
      <TextArea
        {...AS_TYPED}
        label={index === undefined ? "Command" : `Command ${index + 1}`}
        name={index ? `also.${index - 1}` : "match"}
        hint={index === undefined ? hint : undefined}
        rows={1}
        value={match.command}
        onChange={({ target }) => onChange({ ...match, command: target.value })}
      />
      <Switch
        label="With any further arguments"
        hint={
          approving && match.anyArguments ? "Arguments can change what a command does, or what it runs." : undefined
        }
        checked={match.anyArguments ?? false}
        onChange={({ target }) => onChange({ ...match, anyArguments: target.checked })}
      />
    </>
  );
}

function PathFields({ match, onChange }: Props<MatchOf<"path">>) {
  const canWiden = match.paths.every((path) => path.lastIndexOf("/") > 0 && !path.includes("*"));
  const folders = [...new Set(match.paths.map((path) => `${path.slice(0, path.lastIndexOf("/"))}/**`))];
  return (
    <>
      <TextArea
        {...AS_TYPED}
        label={match.access === "edit" ? "Files to edit" : "Files to read"}
        name="match"
        hint="One a line, spelt as the agent does. * is any name and ** any folders."
        rows={1}
        value={match.paths.join("\n")}
        onChange={({ target }) => onChange({ ...match, paths: target.value.split("\n") })}
      />
      {canWiden && <Button onClick={() => onChange({ ...match, paths: folders })}>Cover the whole folder</Button>}
    </>
  );
}

function ToolFields({ match, onChange }: Props<MatchOf<"tool">>) {
  if (match.input === undefined) {
    return (
      <Field
        {...AS_TYPED}
        label="Tool"
        name="match"
        hint="Its name in the harness. The rule covers any input."
        value={match.tool}
        onChange={({ target }) => onChange({ ...match, tool: target.value })}
      />
    );
  }
  return (
    <>
      <p className="font-semibold">
        <VerbatimText>{match.tool}</VerbatimText>
      </p>
      {!match.anyInput && (
        <CodeBlock>
          <VerbatimText>{indented(match.input ?? null, 2)}</VerbatimText>
        </CodeBlock>
      )}
      <Switch
        label="With any input"
        checked={match.anyInput ?? false}
        onChange={({ target }) => onChange({ ...match, anyInput: target.checked })}
      />
    </>
  );
}

export function MatchFields({ match, ...rest }: Props<RuleMatch>) {
  return (
    <>
      {match.kind === "command" && <CommandFields match={match} {...rest} />}
      {match.kind === "path" && <PathFields match={match} {...rest} />}
      {match.kind === "tool" && <ToolFields match={match} {...rest} />}
      {rest.approving && match.fields && (
        <Notice tone="warn" title="The action also sets this, so the rule approves it too">
          <pre className="whitespace-pre-wrap font-mono">
            <VerbatimText>
              {Object.entries(match.fields)
                .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
                .join("\n")}
            </VerbatimText>
          </pre>
        </Notice>
      )}
    </>
  );
}
