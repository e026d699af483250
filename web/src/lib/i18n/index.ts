export { catalogue, plural } from "./catalogue";
export * from "./format";
export { locale } from "./locale";
