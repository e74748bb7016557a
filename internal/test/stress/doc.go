// Package stress has no code of its own. Its tests hold the built binary to the
// promise that a command which exited 0 is in the store, and any other wholly
// in or wholly out: under many processes, kills, a full disk and damage.
//
// They are short by default. BASE_STRESS=1 runs the long forms, and
// BASE_STRESS_SEED changes the random choices.
package stress
