export { catalogue } from "./catalogue";
export * from "./format";
export { locale } from "./locale";
export { plural } from "./plural";
export { translated } from "./server";
