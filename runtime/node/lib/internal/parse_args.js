const { codedError, invalidArgType, invalidArgValue } = require("internal/errors");

/** @typedef {string | boolean | (string | boolean)[]} Setting */
/** @typedef {{type: "string" | "boolean", short?: string, multiple?: boolean, default?: Setting}} Option */
/** @typedef {Record<string, Option | undefined>} Options */
/**
 * @typedef {{kind: "option", name: string, rawName: string, index: number, value?: string, inlineValue?: boolean}} Flag
 * @typedef {Flag | {kind: "positional", index: number, value: string}
 *   | {kind: "option-terminator", index: number}} Token
 */

/** @param {string} name @param {Option} option */
function checkDeclaration(name, option) {
  const label = `options.${name}`;
  if (typeof option !== "object" || option === null) throw invalidArgType(label, "object", option);
  const { type, short, multiple, default: preset } = option;
  if (type !== "string" && type !== "boolean") throw invalidArgType(`${label}.type`, "one of string or boolean", type);
  if (short !== undefined) {
    if (typeof short !== "string") throw invalidArgType(`${label}.short`, "string", short);
    if (short.length !== 1) throw invalidArgValue(`${label}.short`, short, "must be a single character");
  }
  if (multiple !== undefined && typeof multiple !== "boolean") {
    throw invalidArgType(`${label}.multiple`, "boolean", multiple);
  }
  if (preset === undefined) return;
  if (multiple && !Array.isArray(preset)) throw invalidArgType(`${label}.default`, "an instance of Array", preset);
  for (const value of multiple ? [preset].flat() : [preset]) {
    if (typeof value !== type) throw invalidArgType(`${label}.default`, type, value);
  }
}

/** @param {string[]} args @param {Options} options */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let ended = false;
  let index = 0;

  /** @param {string} name @param {string} rawName @param {string | undefined} inline */
  function addFlag(name, rawName, inline) {
    const start = index;
    let value = inline;
    if (inline === undefined && options[name]?.type === "string") value = args[++index];
    const inlineValue = value === undefined ? undefined : inline !== undefined;
    tokens.push({ kind: "option", name, rawName, index: start, value, inlineValue });
  }

  /** @param {string} letters */
  function addShortFlags(letters) {
    for (let i = 0; i < letters.length; i++) {
      const name = Object.keys(options).find(each => options[each]?.short === letters[i]) ?? letters[i];
      const takesRest = options[name]?.type === "string" && i < letters.length - 1;
      addFlag(name, "-" + letters[i], takesRest ? letters.slice(i + 1) : undefined);
      if (takesRest) return;
    }
  }

  for (; index < args.length; index++) {
    const word = args[index];
    if (ended || word.length < 2 || word[0] !== "-") {
      tokens.push({ kind: "positional", index, value: word });
    } else if (word === "--") {
      ended = true;
      tokens.push({ kind: "option-terminator", index });
    } else if (word[1] === "-") {
      const equals = word.indexOf("=", 3);
      const rawName = equals < 0 ? word : word.slice(0, equals);
      addFlag(rawName.slice(2), rawName, equals < 0 ? undefined : word.slice(equals + 1));
    } else {
      addShortFlags(word.slice(1));
    }
  }
  return tokens;
}

/** @param {Flag} flag @param {Option | undefined} option @param {boolean} allowPositionals */
function checkUse({ name, rawName, value, inlineValue }, option, allowPositionals) {
  if (!option) {
    const fix = ". To specify a positional argument starting with a '-', place it at the end of the command " +
      `after '--', as in '-- ${JSON.stringify(rawName)}`;
    const message = `Unknown option '${rawName}'${allowPositionals ? fix : ""}`;
    throw codedError(TypeError, "ERR_PARSE_ARGS_UNKNOWN_OPTION", message);
  }
  /** @param {string} message */
  const invalid = message => codedError(TypeError, "ERR_PARSE_ARGS_INVALID_OPTION_VALUE", message);
  const names = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "boolean") {
    if (value !== undefined) throw invalid(`Option '${names}' does not take an argument`);
  } else if (value === undefined) {
    throw invalid(`Option '${names} <value>' argument missing`);
  } else if (!inlineValue && value.length > 1 && value[0] === "-") {
    const example = `'--${name}=-XYZ'` + (rawName.startsWith("--") ? "" : ` or '${rawName}-XYZ'`);
    throw invalid(`Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for ` +
      `'${rawName}'?\nTo specify an option argument starting with a dash use ${example}.`);
  }
}

/**
 * @param {{args?: string[], options?: Record<string, Option>, strict?: boolean, allowPositionals?: boolean,
 *   allowNegative?: boolean, tokens?: boolean}} [config]
 */
exports.parseArgs = (config = {}) => {
  const args = config.args ?? require("native/util").intrinsic("process").argv.slice(2);
  const { strict = true, allowPositionals = !strict, allowNegative = false, tokens: wantsTokens = false } = config;
  if (!Array.isArray(args)) throw invalidArgType("args", "an instance of Array", args);
  for (const [name, flag] of Object.entries({ strict, allowPositionals, allowNegative, tokens: wantsTokens })) {
    if (typeof flag !== "boolean") throw invalidArgType(name, "boolean", flag);
  }
  for (const [name, option] of Object.entries(config.options ?? {})) checkDeclaration(name, option);
  /** @type {Options} */
  const options = Object.assign(Object.create(null), config.options);
  /** @type {Record<string, Setting>} */
  const values = Object.create(null);
  const positionals = [];
  const tokens = tokenize(args, options);
  for (const token of tokens) {
    if (token.kind === "positional") {
      if (!allowPositionals) {
        const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw codedError(TypeError, "ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL", message);
      }
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const negated = allowNegative && token.value === undefined && token.name.startsWith("no-") &&
        (!strict || options[token.name.slice(3)]?.type === "boolean");
      if (negated) token.name = token.name.slice(3);
      if (strict) checkUse(token, options[token.name], allowPositionals);
      if (token.name === "__proto__") continue;
      const value = token.value ?? !negated;
      const earlier = values[token.name];
      if (Array.isArray(earlier)) earlier.push(value);
      else values[token.name] = options[token.name]?.multiple ? [value] : value;
    }
  }
  for (const [name, option] of Object.entries(options)) {
    if (option?.default !== undefined) values[name] ??= option.default;
  }
  return wantsTokens ? { values, positionals, tokens } : { values, positionals };
};
