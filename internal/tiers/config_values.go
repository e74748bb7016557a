package tiers

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// The TOML library's types for a value and a table whose shape is not yet checked.
type (
	tomlValue = any
	tomlTable = map[string]tomlValue
)

// mustBe words the refusal of a value.
func mustBe(wanted string, got tomlValue) error {
	shown := fmt.Sprint(got)
	switch got := got.(type) {
	case string:
		shown = fmt.Sprintf("%.40q", got)
	case tomlTable:
		shown = "a table"
	case []tomlValue:
		shown = "a list"
	}
	return fmt.Errorf("must be %s, not %s", wanted, shown)
}

func text(target *string) func(tomlValue) error {
	return func(value tomlValue) error {
		s, _ := value.(string)
		if strings.TrimSpace(s) == "" {
			return mustBe("some text in quotes", value)
		}
		*target = strings.TrimSpace(s)
		return nil
	}
}

func texts(target *[]string) func(tomlValue) error {
	return func(value tomlValue) error {
		items, ok := value.([]tomlValue)
		if !ok {
			return mustBe(`a list such as ["a", "b"]`, value)
		}
		list := make([]string, len(items))
		for i, item := range items {
			if err := text(&list[i])(item); err != nil {
				return fmt.Errorf("entry %d %w", i+1, err)
			}
		}
		*target = list
		return nil
	}
}

func oneOf[T ~string](target *T, allowed ...T) func(tomlValue) error {
	return func(value tomlValue) error {
		s, _ := value.(string)
		choice := T(strings.ToLower(strings.TrimSpace(s)))
		if !slices.Contains(allowed, choice) {
			return mustBe(fmt.Sprintf("one of %q", allowed), value)
		}
		*target = choice
		return nil
	}
}

func boolean(target *bool) func(tomlValue) error {
	return func(value tomlValue) error {
		b, ok := value.(bool)
		if !ok {
			return mustBe("true or false", value)
		}
		*target = b
		return nil
	}
}

func count(target *int) func(tomlValue) error {
	return func(value tomlValue) error {
		n, ok := value.(int64)
		if !ok || n < 0 {
			return mustBe("a whole number, 0 or more", value)
		}
		*target = int(min(n, math.MaxInt32))
		return nil
	}
}

func localPath(target *string) func(tomlValue) error {
	return func(value tomlValue) error {
		path, _ := value.(string)
		if !filepath.IsLocal(filepath.FromSlash(path)) || strings.HasPrefix(path, "~/") {
			return mustBe("a relative path that stays inside the workspace", value)
		}
		*target = path
		return nil
	}
}

// customSignals keeps the good entries, and joins the errors of the others.
func customSignals(target *[]CustomSignal) func(tomlValue) error {
	return func(value tomlValue) error {
		entries, ok := value.([]tomlValue)
		if !ok {
			return mustBe("written as [[signal.custom]] tables", value)
		}
		places := make(map[string]int)
		for i, signal := range *target {
			places[signal.Name] = i
		}
		var errs []error
		for i, entry := range entries {
			signal, err := customSignal(entry)
			if err != nil {
				errs = append(errs, fmt.Errorf("entry %d: %w", i+1, err))
			} else if place, known := places[signal.Name]; known {
				(*target)[place] = signal
			} else {
				places[signal.Name] = len(*target)
				*target = append(*target, signal)
			}
		}
		return errors.Join(errs...)
	}
}

func customSignal(entry tomlValue) (CustomSignal, error) {
	signal := CustomSignal{Priority: defaultSignalPriority}
	table, ok := entry.(tomlTable)
	if !ok {
		return signal, mustBe("a table", entry)
	}
	fields := map[string]func(tomlValue) error{
		"name": text(&signal.Name), "query": text(&signal.Query),
		"template": text(&signal.Template), "priority": count(&signal.Priority),
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		set, known := fields[key]
		if !known {
			return signal, fmt.Errorf("%q is none of name, query, template and priority", key)
		}
		if err := set(table[key]); err != nil {
			return signal, fmt.Errorf("%s %w", key, err)
		}
	}
	if signal.Name == "" || signal.Query == "" {
		return signal, errors.New("it needs a name and a query")
	}
	return signal, nil
}
