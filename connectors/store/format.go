package store

import (
	"encoding/json"
	"fmt"
)

// documentFormat is the version of the stored JSON, whose keys are listed in
// testdata. Once it is released, any change to them needs the next version, and an
// entry in upgrades that takes the older documents there.
const documentFormat = 2

// upgrades[n] takes a result from format n to the next.
var upgrades = [documentFormat]func(result object) error{1: upgradeFormat1}

// object is a JSON object whose members are not yet decoded.
type object map[string]json.RawMessage

// edit changes the member that is itself an object, if it is there.
func (o object) edit(key string, change func(member object) error) (err error) {
	if text, found := o[key]; found {
		o[key], err = editJSON(text, change)
	}
	return err
}

func editJSON(text []byte, change func(object) error) ([]byte, error) {
	var members object
	if err := json.Unmarshal(text, &members); err != nil || members == nil {
		return text, err
	}
	if err := change(members); err != nil {
		return nil, err
	}
	return json.Marshal(members)
}

func upgradeResult(text []byte, format int) (_ []byte, err error) {
	if format < 1 || format > documentFormat {
		return nil, fmt.Errorf("it is stored in format %d, and this kindred reads up to %d; upgrade kindred", format, documentFormat)
	}
	for _, upgrade := range upgrades[format:] {
		if text, err = editJSON(text, upgrade); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// upgradeFormat1 leaves the pairs to their tables, and spells out how the tuning
// tables were made: from the links since the last change, unweighted, at full pull.
func upgradeFormat1(result object) error {
	result["mixing"] = json.RawMessage("[]")
	return result.edit("tuning", func(tuning object) error {
		tuning["pairs"], tuning["affinity"] = json.RawMessage("[]"), json.RawMessage("1")
		tuning["effective_edges"] = tuning["edges"]
		return tuning.edit("theta", func(theta object) error {
			tuning["recent_theta"] = theta["value"]
			return nil
		})
	})
}
