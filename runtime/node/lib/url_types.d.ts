type UrlPart =
  "protocol" | "username" | "password" | "host" | "hostname" | "port" | "pathname" | "search" | "hash";
type UrlParts = Record<UrlPart | "href", string>;

/** The function that a custom inspector is given, for showing the values inside. */
type UrlInspect = (value: unknown, options: object) => string;

declare module "native/url" {
  function parse(input: string, base?: string): UrlParts | null;
  function update(href: string, part: UrlPart, value: string): UrlParts;
  function domainToUnicode(domain: string): string;
}
