// Marks a sentence for translation. Python replaces the template, which must be a "literal".
const msg = (template, values = {}) => template.replace(/\{(\w+)\}/g, (field, name) => values[name] ?? field);
