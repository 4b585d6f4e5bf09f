package format

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
)

// ReadJSON reads a JSON object into v. what names the kind of file, as in "pins file".
// A "version" above newest is refused, and so is a key that v lacks: v needs a field for the version too.
func ReadJSON(path, what string, newest int, v any) error {
	return withInput(context.Background(), path, nil, func(in *source) error {
		text, err := in.readAll()
		if err != nil {
			return err
		}
		if err := decodeJSON(path, text, what, newest, v); err != nil {
			return err
		}
		d := json.NewDecoder(bytes.NewReader(text))
		d.UseNumber()
		if key, twice := repeatedKey(d); twice {
			return (&document{path: path, text: text}).at(int(d.InputOffset())).errorf("the key %s comes twice", quote(key))
		}
		return nil
	})
}

// WriteJSON writes v, indented, as WriteFile does.
func WriteJSON(path string, v any) error {
	return WriteFile(path, func(w io.Writer) error {
		e := json.NewEncoder(w)
		e.SetEscapeHTML(false)
		e.SetIndent("", "  ")
		return e.Encode(v)
	})
}

func isJSON(in *source) bool { return bytes.HasPrefix(bytes.TrimSpace(in.head), []byte("{")) }

func decodeJSON(path string, text []byte, what string, newest int, v any) error {
	at := func(offset int64) place { return (&document{path: path, text: text}).at(max(0, int(offset))) }
	find := func(part string) place { return at(int64(bytes.Index(text, []byte(part)))) }
	if version := versionOf(text); version > float64(newest) {
		return find(`"version"`).errorf("this %s is version %v, from a newer frontload; this one reads up to version %d", what, version, newest)
	} else if version < 1 {
		return find(`"version"`).errorf("version %v does not exist; versions count from 1", version)
	}
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	err := d.Decode(v)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return at(e.Offset-1).errorf("not valid JSON: %w", err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if e.Field == "" {
			return at(e.Offset).errorf("a %s should be %s", what, describe(e.Type))
		}
		return at(e.Offset).errorf("expected %s in %q, not %s", describe(e.Type), e.Field[strings.LastIndexByte(e.Field, '.')+1:], e.Value)
	}
	if e, ok := errors.AsType[*badValue](err); ok {
		return find(e.text).wrap(err)
	}
	switch {
	case errors.Is(err, io.EOF):
		return at(0).errorf("the %s is empty", what)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return at(int64(len(bytes.TrimSpace(text)))).errorf("the %s is cut short", what)
	case err != nil:
		if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
			return find(key).errorf("unknown key %s in a %s", key, what)
		}
		return place{path: path}.wrap(err)
	}
	if rest := bytes.TrimLeft(text[d.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return at(int64(len(text)-len(rest))).errorf("more text follows the end of the %s", what)
	}
	return nil
}

// A badValue is the error of an UnmarshalJSON method. Its line is found by its text.
type badValue struct{ text, expected string }

func (e *badValue) Error() string {
	return fmt.Sprintf("expected %s, not %s", e.expected, quote(e.text))
}

// repeatedKey reads one valid value, and stops at a key that its object has had. Decoding keeps only the last.
func repeatedKey(d *json.Decoder) (key string, twice bool) {
	open, _ := d.Token()
	if open != json.Delim('{') && open != json.Delim('[') {
		return "", false
	}
	for seen := map[string]bool{}; d.More(); {
		if open == json.Delim('{') {
			token, _ := d.Token()
			if key, _ = token.(string); seen[key] {
				return key, true
			}
			seen[key] = true
		}
		if key, twice = repeatedKey(d); twice {
			return key, true
		}
	}
	_, _ = d.Token()
	return "", false
}

// versionOf returns the object's "version", or 1. It reads no further than that key.
func versionOf(text []byte) float64 {
	d := json.NewDecoder(bytes.NewReader(text))
	version := 1.0
	if open, _ := d.Token(); open != json.Delim('{') {
		return version
	}
	for d.More() {
		token, _ := d.Token()
		if key, _ := token.(string); strings.EqualFold(key, "version") {
			_ = d.Decode(&version) // decoding the whole reports any fault, with its line
			break
		}
		if d.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	return version
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "an object in {}"
	case reflect.Slice, reflect.Array:
		return "a list in []"
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
