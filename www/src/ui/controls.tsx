// The few kinds of control that the page is made of.

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Icon, type IconName } from "./icon";

interface ButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  isPressed?: boolean;
}

export function IconButton({ icon, label, isPressed, ...rest }: ButtonProps) {
  return (
    <button type="button" class="icon-button" title={label} aria-label={label} aria-pressed={isPressed} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  /** Each value with its title. */
  choices: readonly (readonly [Value, string])[];
  onChange: (value: Value) => void;
}

export function Select<Value>({ label, value, choices, onChange }: ChoiceProps<Value>) {
  const id = useId();
  const choose = (index: number) => choices[index] && onChange(choices[index][0]);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={String(value)} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
        {choices.map(([value, title]) => (
          <option value={String(value)}>{title}</option>
        ))}
      </select>
    </div>
  );
}

export function Segments<Value>({ label, value, choices, onChange }: ChoiceProps<Value>) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {choices.map(([choice, title]) => (
        <button type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {title}
        </button>
      ))}
    </div>
  );
}

export function Check(props: { children: ComponentChildren; isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <label class="check">
      <input type="checkbox" checked={props.isOn} onChange={(event) => props.onChange(event.currentTarget.checked)} />
      {props.children}
    </label>
  );
}

/** The most that the style sheet allows. */
const POPOVER_WIDTH = 384;

interface PopoverProps {
  label: string;
  icon: IconName;
  isQuiet?: boolean;
  onOpen?: () => void;
  children: ComponentChildren;
}

/** A button that opens a panel below itself. The browser closes it on Esc or a click elsewhere. */
export function Popover({ label, icon, isQuiet, onOpen, children }: PopoverProps) {
  const id = useId();
  const place = ({ currentTarget: button }: { currentTarget: HTMLElement }) => {
    const { bottom, left, right } = button.getBoundingClientRect();
    const [start, end] =
      right > POPOVER_WIDTH
        ? ["auto", `${innerWidth - right}px`]
        : [`${innerWidth < 2 * POPOVER_WIDTH ? 0 : left}px`, "auto"];
    document.getElementById(id)?.style.setProperty("inset", `${bottom + 6}px ${end} auto ${start}`);
    onOpen?.();
  };
  return (
    <>
      <button type="button" class={isQuiet ? "icon-button" : "button"} title={label} popovertarget={id} onClick={place}>
        <Icon name={icon} />
        <span class={isQuiet ? "unseen" : undefined}>{label}</span>
      </button>
      <div class="popover" id={id} popover="auto" role="group" aria-label={label}>
        {children}
      </div>
    </>
  );
}

export function closePopover(): void {
  document.querySelector<HTMLElement>(":popover-open")?.hidePopover();
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
