package format

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"frontload/model/format/internal/input"
)

// ReadJSON reads a JSON object into v. what names the kind of file, as in "pins file".
// A "version" above newest is refused, and so is a key that v lacks: v needs a field for the version too.
func ReadJSON(path, what string, newest int, v any) error {
	text, err := input.Read(context.Background(), path, nil, (*input.File).ReadAll)
	if err != nil {
		return err
	}
	if err := decodeJSON(path, text, what, newest, v); err != nil {
		return err
	}
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	if key, twice := repeatedKey(d); twice {
		document := input.Document{Path: path, Text: text}
		return document.At(int(d.InputOffset())).Errorf("the key %s comes twice", input.Quote(key))
	}
	return nil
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

func isJSON(f *input.File) bool {
	return bytes.HasPrefix(bytes.TrimSpace(f.Head), []byte("{")) || strings.HasSuffix(strings.ToLower(f.Path), ".json")
}

// decodeJSON is ReadJSON for text that has been read, and without the search for repeated keys.
func decodeJSON(path string, text []byte, what string, newest int, v any) error {
	document := &input.Document{Path: path, Text: text}
	version := versionOf(text)
	switch {
	case version > float64(newest):
		return placeOf(document, `"version"`).Errorf(
			"this %s is version %v, from a newer frontload; this one reads up to version %d", what, version, newest)
	case version < 1:
		return placeOf(document, `"version"`).Errorf("version %v does not exist; versions count from 1", version)
	}
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	if err := d.Decode(v); err != nil {
		return cmp.Or(input.CheckMerged(document.At(0), text), explainJSON(err, document, what))
	}
	rest := bytes.TrimLeft(text[d.InputOffset():], " \t\r\n")
	if len(rest) > 0 {
		return document.At(len(text)-len(rest)).Errorf("more text follows the end of the %s", what)
	}
	return nil
}

// placeOf finds the first line that holds some text. The decoder gives no offset for some errors.
func placeOf(document *input.Document, text string) input.Place {
	return document.At(bytes.Index(document.Text, []byte(text)))
}

// explainJSON puts a decoder's error in a user's words, with its line.
func explainJSON(err error, document *input.Document, what string) error {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return document.At(int(e.Offset)-1).Errorf("not valid JSON: %w", err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := document.At(int(e.Offset))
		if e.Field == "" {
			return place.Errorf("a %s should be %s", what, describe(e.Type))
		}
		key := e.Field[strings.LastIndexByte(e.Field, '.')+1:]
		return place.Errorf("expected %s in %q, not %s", describe(e.Type), key, e.Value)
	}
	if e, ok := errors.AsType[*badValue](err); ok {
		return placeOf(document, e.text).Wrap(err)
	}
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return placeOf(document, key).Errorf("unknown key %s in a %s", key, what)
	}
	switch {
	case errors.Is(err, io.EOF):
		return document.At(0).Errorf("the %s is empty", what)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return document.At(len(bytes.TrimSpace(document.Text))).Errorf("the %s is cut short", what)
	}
	return input.Place{Path: document.Path}.Wrap(err)
}

// A badValue is the error of an UnmarshalJSON method. Its line is found by its text.
type badValue struct{ text, expected string }

func (e *badValue) Error() string {
	return fmt.Sprintf("expected %s, not %s", e.expected, input.Quote(e.text))
}

// repeatedKey reads one valid value, and stops at a key that its object has had. Decoding keeps only the last.
func repeatedKey(d *json.Decoder) (key string, twice bool) {
	open, _ := d.Token()
	if open != json.Delim('{') && open != json.Delim('[') {
		return "", false
	}
	seen := map[string]bool{}
	for d.More() {
		if open == json.Delim('{') {
			token, _ := d.Token()
			key, _ = token.(string)
			if seen[key] {
				return key, true
			}
			seen[key] = true
		}
		if key, twice := repeatedKey(d); twice {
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
	open, _ := d.Token()
	if open != json.Delim('{') {
		return version
	}
	for d.More() {
		token, _ := d.Token()
		key, _ := token.(string)
		if strings.EqualFold(key, "version") {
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
