package connectors

import (
	"bytes"
	"slices"
	"time"
)

// A dateTime is a reading of a calendar and a clock.
type dateTime struct {
	// seconds count from 1970: in UTC if zoned, or else on the local clocks.
	seconds, nanoseconds int64
	zoned                bool
}

// readYearFirst reads the dates of ISO 8601 and RFC 3339 in their long form,
// also with slashes or points, with or without a clock.
func readYearFirst(text []byte) (dateTime, bool) {
	if len(text) < 10 || text[4] != text[7] || text[4] != '-' && text[4] != '/' && text[4] != '.' {
		return dateTime{}, false
	}
	century, year, month, date := twoDigits(text[0:]), twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:])
	if century|year|month|date < 0 {
		return dateTime{}, false
	}
	days, ok := daysSince1970(100*century+year, month, date)
	if !ok || len(text) == 10 {
		return dateTime{seconds: days * secondsPerDay}, ok
	}
	if text[10] != 'T' && text[10] != ' ' && text[10] != 't' {
		return dateTime{}, false
	}
	return readClock(days, text[11:])
}

// twoDigits returns the number that text starts with, or -1.
func twoDigits(text []byte) int {
	if len(text) < 2 || text[0]-'0' > 9 || text[1]-'0' > 9 {
		return -1
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

// daysBefore[m] is the number of days before month m+1 of a common year.
var daysBefore = [13]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

func daysSince1970(year, month, date int) (days int64, ok bool) {
	if year < 1 || month < 1 || month > 12 || date < 1 {
		return 0, false
	}
	start, end := daysBefore[month-1], daysBefore[month]
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		if month >= 2 {
			end++
		}
		if month > 2 {
			start++
		}
	}
	const daysTo1970 = 719_162
	past := uint(year - 1)
	return int64(365*past+past/4-past/100+past/400) + int64(start+date-1) - daysTo1970, start+date <= end
}

// readClock reads H:MM[:SS[.fraction]] [AM|PM] [zone] on the given day.
func readClock(days int64, text []byte) (date dateTime, ok bool) {
	hour := twoDigits(text)
	if hour >= 0 {
		text = text[2:]
	} else if len(text) > 0 && text[0]-'0' <= 9 {
		hour, text = int(text[0]-'0'), text[1:]
	}
	if len(text) < 3 || text[0] != ':' {
		return date, false
	}
	minute, second := twoDigits(text[1:]), 0
	if text = text[3:]; len(text) >= 3 && text[0] == ':' {
		second = twoDigits(text[1:])
		date.nanoseconds, text = readFraction(text[3:])
	}
	offset := 0
	if len(text) > 0 {
		hour, text = readHalfDay(hour, text)
		if date.zoned = len(text) > 0; date.zoned {
			if offset, ok = readZone(text); !ok {
				return date, false
			}
		}
	}
	date.seconds = days*secondsPerDay + int64(3600*hour+60*minute+second-offset)
	// A leap second runs into the next minute, and 24:00 ends the day.
	return date, hour|minute|second >= 0 && minute < 60 && second <= 60 && (hour < 24 || hour == 24 && minute+second == 0)
}

// readFraction reads any decimals of a second, down to nanoseconds.
func readFraction(text []byte) (nanoseconds int64, rest []byte) {
	if len(text) < 2 || text[0] != '.' && text[0] != ',' || text[1]-'0' > 9 {
		return 0, text
	}
	at := 1
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		if at < len(decimalPlace) {
			nanoseconds += decimalPlace[at] * int64(text[at]-'0')
		}
	}
	return nanoseconds, text[at:]
}

var decimalPlace = [...]int64{1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// readHalfDay applies any AM or PM to the hour, and steps over blanks.
func readHalfDay(hour int, text []byte) (int, []byte) {
	const lowerCase = 'a' - 'A'
	text = skipBlank(text)
	if len(text) < 2 || text[1]|lowerCase != 'm' || hour < 1 || hour > 12 {
		return hour, text
	}
	switch text[0] | lowerCase {
	case 'a':
		return hour % 12, skipBlank(text[2:])
	case 'p':
		return hour%12 + 12, skipBlank(text[2:])
	}
	return hour, text
}

func skipBlank(text []byte) []byte {
	if len(text) > 0 && text[0] == ' ' {
		return text[1:]
	}
	return text
}

// readZone returns the seconds east of Z, UTC, GMT or an offset. Other names
// stand for several zones each, so they are read only after an offset.
func readZone(text []byte) (offset int, ok bool) {
	if len(text) == 1 {
		return 0, text[0] == 'Z' || text[0] == 'z'
	}
	if len(text) >= 3 && (string(text[:3]) == "UTC" || string(text[:3]) == "GMT") {
		if text = text[3:]; len(text) == 0 {
			return 0, true
		}
	}
	sign, hours := text[0], twoDigits(text[1:])
	if sign != '+' && sign != '-' || hours < 0 || hours > 23 {
		return 0, false
	}
	offset, text = 3600*hours, text[3:]
	for unit := 60; unit > 0 && len(text) > 0 && text[0] != ' ' && text[0] != '['; unit /= 60 {
		if text[0] == ':' {
			text = text[1:]
		}
		count := twoDigits(text)
		if count < 0 || count > 59 {
			return 0, false
		}
		offset, text = offset+unit*count, text[2:]
	}
	if sign == '-' {
		offset = -offset
	}
	return offset, len(text) == 0 || len(text) > 1 && (text[0] == '[' || text[0] == ' ' && (text[1] == '(' || text[1]-'A' < 26))
}

// dateLayouts are the other spellings of a day that can be read in one way only,
// after commas are dropped.
var dateLayouts = []string{
	"2006-1-2", "2006/1/2", "2006.1.2", "2006-Jan-2", "2006 Jan 2", "2006年1月2日", "2006년 1월 2일",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2/Jan/2006", "2Jan2006", "2. Jan 2006", "2. January 2006",
	"Jan 2 2006", "January 2 2006", "Jan. 2 2006", "Jan-2-2006",
	"Mon 2 Jan 2006", "Monday 2 January 2006", "Mon Jan 2 2006", "Monday January 2 2006",
}

// spelledDates reads the rarer spellings. It remembers the last day and its
// layout, which the next row is likely to share.
type spelledDates struct {
	day    []byte
	days   int64
	layout int
}

func (s *spelledDates) read(text []byte) (dateTime, bool) {
	if len(text) >= 15 && text[8] == 'T' && text[11] != ':' { // ISO 8601's short form
		return readYearFirst(slices.Concat(text[:4], []byte("-"), text[4:6], []byte("-"), text[6:11], []byte(":"), text[11:13], []byte(":"), text[13:]))
	}
	day, clock := text, []byte(nil)
	if toHour, _, hasClock := bytes.Cut(text, []byte(":")); hasClock {
		day = bytes.TrimRight(toHour, "0123456789")
		day, clock = bytes.TrimRight(day, " ,T"), text[len(day):]
		// C's ctime and its relatives put the year last.
		if year := len(clock) - len(" 2006"); year > 0 && clock[year] == ' ' && clock[year+1]-'0' <= 9 {
			day, clock = slices.Concat(day, clock[year:]), clock[:year]
		}
	}
	if !s.find(day) {
		return dateTime{}, false
	}
	if clock == nil {
		return dateTime{seconds: s.days * secondsPerDay}, true
	}
	return readClock(s.days, clock)
}

func (s *spelledDates) find(day []byte) bool {
	if len(day) > 0 && bytes.Equal(day, s.day) {
		return true
	}
	plain := string(bytes.ReplaceAll(day, []byte(","), nil))
	for range dateLayouts {
		if date, err := time.Parse(dateLayouts[s.layout], plain); err == nil {
			s.day, s.days = append(s.day[:0], day...), date.Unix()/secondsPerDay
			return true
		}
		s.layout = (s.layout + 1) % len(dateLayouts)
	}
	return false
}
