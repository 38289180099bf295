// Package torture runs three real instances through a seeded mix of commands and faults, and then checks
// the history against a model, the audit, and the event feed. docs/torture.md describes it.
package torture
