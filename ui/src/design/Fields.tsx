import { RadioGroup } from "radix-ui";
import { type ComponentProps, useEffect, useId, useState } from "react";

interface TextProps extends Omit<ComponentProps<"input">, "onChange" | "value" | "ref"> {
  label: string;
  hint?: string;
  /** With this many lines, it is a text area. */
  rows?: number;
  value: string;
  onChange: (value: string) => void;
}

export function TextField({ label, hint, rows, onChange, ...rest }: TextProps) {
  const id = useId();
  const Control = (rows ? "textarea" : "input") as "input";
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <Control
        id={id}
        className="input"
        aria-describedby={hint && `${id}-hint`}
        onChange={(event) => onChange(event.target.value)}
        {...{ rows }}
        {...rest}
      />
      {hint && (
        <p id={`${id}-hint`} className="faint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Checkbox({
  label,
  hint,
  checked,
  onChange,
}: {
  label: string;
  hint?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}) {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      <span>
        {label}
        {hint && <span className="faint block">{hint}</span>}
      </span>
    </label>
  );
}

export function Segments<T extends string>({
  label,
  options,
  value,
  onChange,
}: {
  label: string;
  options: Record<T, string>;
  value: NoInfer<T>;
  onChange: (value: NoInfer<T>) => void;
}) {
  return (
    <RadioGroup.Root
      className="segments"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as T)}
    >
      {Object.entries<string>(options).map(([option, text]) => (
        <RadioGroup.Item key={option} value={option}>
          {text}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

/** The value, once typing has paused. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 150);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** Each option is its value and its text. */
export function SelectField({
  label,
  options,
  value,
  onChange,
}: {
  label: string;
  options: (readonly [string, string])[];
  value: string;
  onChange: (value: string) => void;
}) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} className="input" value={value} onChange={(event) => onChange(event.target.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
