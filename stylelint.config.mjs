// The lists hold what Safari 16.4 lacks. docs/publishing.md names the oldest supported browsers.

export default {
  extends: "stylelint-config-recommended",
  rules: {
    "no-descending-specificity": null,
    "at-rule-disallowed-list": ["position-try", "scope", "starting-style", "view-transition"],
    "function-disallowed-list": ["anchor", "anchor-size", "contrast-color", "light-dark", "linear"],
    "max-nesting-depth": 0,
    "property-disallowed-list": [
      /^(anchor-|position-(anchor|area|try)|scrollbar-|text-box|text-wrap|view-transition)/,
      "backdrop-filter",
      "content-visibility",
      "field-sizing",
      "interpolate-size",
      "transition-behavior",
    ],
    "selector-pseudo-class-disallowed-list": ["open", "popover-open", "user-invalid", "user-valid"],
  },
};
