// CodeMirror writes a <style> element, which the content security policy refuses. For a root without
// a head it makes a constructed style sheet instead, so the document is given to it as such a root.

import { StyleModule } from "style-mod";

const headlessRoot = {
  ownerDocument: document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(sheets) {
    document.adoptedStyleSheets = sheets;
  },
};

export function adoptStyles() {
  const { mount } = StyleModule;
  StyleModule.mount = (_root, modules) => mount(headlessRoot, modules);
}
