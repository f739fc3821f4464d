/** A call's arguments, which a model may have written badly. */

export function parseArguments(json: string): Record<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(json);
    return parsed && typeof parsed === "object" ? (parsed as Record<string, unknown>) : {};
  } catch {
    return {};
  }
}

export const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

export const spelledOut = (json: string) =>
  Object.entries(parseArguments(json))
    .map(([name, value]) => `${name}: ${asText(value)}`)
    .join("\n") || json;
