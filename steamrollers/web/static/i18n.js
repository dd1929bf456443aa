// Marks sentences for Babel's extraction, and fills in their {name} placeholders. There is only English so far.
// Babel needs plain quoted strings, and does not see a call inside another call's arguments.

const pluralRules = new Intl.PluralRules("en");

export const gettext = (sentence, params = {}) => sentence.replace(/\{(\w+)\}/g, (_, name) => params[name]);

export function ngettext(one, many, count, params) {
  return gettext(pluralRules.select(count) === "one" ? one : many, { count, ...params });
}
