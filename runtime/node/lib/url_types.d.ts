type UrlPart =
  "protocol" | "username" | "password" | "host" | "hostname" | "port" | "pathname" | "search" | "hash";
type UrlParts = Record<UrlPart | "href", string>;

/** The function that a custom inspector is given, for showing the values inside. */
type UrlInspect = (value: unknown, options: object) => string;

interface NodeLib {
  url: typeof import("./url.js");
  "internal/url": typeof import("./internal/url.js");
  "internal/url_legacy": typeof import("./internal/url_legacy.js");
  "internal/url_search_params": typeof import("./internal/url_search_params.js");
  "native/url": {
    parse(input: string, base?: string): UrlParts | null;
    update(href: string, part: UrlPart, value: string): UrlParts;
    domainToUnicode(domain: string): string;
  };
}
