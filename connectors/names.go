package connectors

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kindred/kindred/schemas"
)

// usualNames lists, for each role, the header names that need no setting, in
// the form that plainName gives.
var usualNames = [schemas.UsualRoles][]string{
	schemas.Source: {
		"src", "source", "from", "followerid", "follower", "srcid", "sourceid", "fromid", "fromnodeid",
		"fromnode", "sourcenode", "fromuser", "fromuserid", "sender", "senderid", "u", "node1", "id1", "user1", "startid",
	},
	schemas.Target: {
		"dst", "target", "to", "followeeid", "followee", "followedid", "followingid", "dest", "destination", "dstid",
		"targetid", "toid", "tonodeid", "tonode", "targetnode", "touser", "touserid", "receiver", "receiverid",
		"recipient", "recipientid", "v", "node2", "id2", "user2", "endid",
	},
	schemas.SourceGroup: {"sourcegroup", "srcgroup", "sourcelabel", "srclabel"},
	schemas.TargetGroup: {"targetgroup", "dstgroup", "targetlabel", "dstlabel"},
	schemas.ID:          {"id", "node", "nodeid", "userid", "user", "vertex", "u"},
	schemas.Group:       {"group", "label", "grp", "groupname", "class", "category", "community"},
	schemas.Time:        {"ts", "time", "timestamp", "createdat", "created", "date", "datetime"},
}

// These words are too common to choose a column by. They show that edges have a
// direction, or settle the order of two columns.
var (
	senderWords   = strings.Fields("follower sender caller citing subscriber")
	receiverWords = strings.Fields("followee followed following receiver recipient callee cited")
	idWords       = strings.Fields("name username screenname handle login email account member person")
	groupWords    = strings.Fields("country region city gender sex party department team language type segment cohort")
	columnWords   = slices.Concat(senderWords, receiverWords, idWords, groupWords,
		strings.Fields("uid uuid key ego alter actor item page origin head tail start end parent child friend author weight col column index"))
)

var (
	separators = strings.NewReplacer("_", "", "-", "", " ", "", ".", "")
	// neo4jName matches ":START_ID" and "personId:ID(Person)", in lower case.
	neo4jName = regexp.MustCompile(`^.*:((?:start_|end_)?id)(?:\((.*)\))?$`)
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

func plainName(name string) string {
	return separators.Replace(neo4jName.ReplaceAllString(strings.ToLower(name), "$1"))
}

// Words splits a name such as followerID or follower_id, in lower case.
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2")), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasWord(name string, words []string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(words, strings.TrimSuffix(word, "id")) })
}

// IsUsualName reports whether a header name is one that Kindred knows.
func IsUsualName(name string) bool {
	plain := plainName(name)
	return slices.ContainsFunc(usualNames[:], func(names []string) bool { return slices.Contains(names, plain) })
}

// IsGroupName reports whether a header name is like "group" or "home_country".
func IsGroupName(name string) bool {
	return hasWord(name, groupWords) || hasWord(name, usualNames[schemas.Group])
}

// IsColumnWord reports whether a word is common in the names of columns.
func IsColumnWord(word string) bool {
	return len(word) > 1 && IsUsualName(word) || slices.Contains(columnWords, word)
}

// SameColumn reports whether two files' names for a role's column mean the same.
func SameColumn(role schemas.Role, a, b string) bool {
	a, b = plainName(a), plainName(b)
	return a == b || role < schemas.UsualRoles && slices.Contains(usualNames[role], a) && slices.Contains(usualNames[role], b)
}

// isReversed reports whether two columns are like "followee,follower" or "country,name".
func isReversed(of, first, second string) bool {
	if of == OfNodes {
		return hasWord(first, groupWords) && !hasWord(first, idWords) && (hasWord(second, idWords) || strings.HasSuffix(plainName(second), "id")) && !hasWord(second, groupWords)
	}
	return hasWord(first, receiverWords) || hasWord(second, senderWords)
}
