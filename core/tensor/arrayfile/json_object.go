package arrayfile

import (
	"bytes"
	"encoding/json"
	"errors"
)

var errObject = errors.New("not a JSON object with the expected fields")

// eachField calls use with each key of a JSON object, to decode its value. Decoding into a map would hide a repeated
// key, and into a struct would take the key DTYPE for dtype.
func eachField(object []byte, use func(key string, value *json.Decoder) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return errObject
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if err := use(key, decoder); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}

// decodeFields decodes the value of each key into the pointer that targets has for it, and passes over other keys.
// It refuses a known key that comes twice.
func decodeFields(object []byte, targets map[string]any) error {
	return eachField(object, func(key string, value *json.Decoder) error {
		target, known := targets[key]
		if !known {
			return value.Decode(new(json.RawMessage))
		}
		if target == nil {
			return errObject
		}
		targets[key] = nil
		return value.Decode(target)
	})
}
