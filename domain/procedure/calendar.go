package procedure

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/unit"
)

var calendar = []procedure{
	tool("days_between", "dates", "the time from one date to another", "from to inclusive unit", daysBetween, "the number of days between {from} and {to}"),
	tool("date_shift", "dates", "a date moved by whole days or months", "date by", shiftDate, "the date {by} after {date}"),
	tool("weekday", "dates", "the day of the week", "date", weekday, "the weekday of {date}"),
	tool("leap_year", "dates", "whether a year is a leap year", "year", leapYear, "whether {year} is a leap year"),
	tool("days_in", "dates", "the days in a year or a month", "period", daysIn, "the number of days in {period}"),
}

const (
	secondsInDay = 24 * 60 * 60
	// The Gregorian calendar's first whole year, and the last that has four digits.
	firstYear, lastYear = 1583, 9999
)

var errEra = doubt.Unsupported.Because("dates are worked out from the year %d to %d", firstYear, lastYear)

func (in inputs) date(name, layout string) (time.Time, error) {
	date, err := time.Parse(layout, in[name])
	switch {
	case in[name] == "":
		return date, in.need(name)
	case err != nil && strings.Contains(err.Error(), "out of range"):
		return date, doubt.Undefined.Because("there is no such date as %s", in[name])
	case err != nil:
		return date, doubt.Malformed.Because("%s is %.40q, and must be written like %s", name, in[name], layout)
	case date.Year() < firstYear:
		return date, errEra
	}
	return date, nil
}

func daysBetween(in inputs) ([]string, Result, error) {
	from, fromErr := in.date("from", time.DateOnly)
	to, toErr := in.date("to", time.DateOnly)
	inclusive, err := in.choice("inclusive", "false", "true")
	if err = cmp.Or(fromErr, toErr, err); err != nil {
		return nil, Result{}, err
	}
	seconds := math.Abs(float64(to.Unix() - from.Unix()))
	steps := []string{fmt.Sprintf("%s and %s are %.0f days apart", in["from"], in["to"], seconds/secondsInDay)}
	if inclusive == "true" {
		seconds, steps = seconds+secondsInDay, append(steps, "both ends count, which makes one more")
	}
	r, err := converted("days", seconds, unit.Time, cmp.Or(in["unit"], "days"))
	return steps, r, err
}

func shiftDate(in inputs) ([]string, Result, error) {
	date, dateErr := in.date("date", time.DateOnly)
	by, err := quantity("by", in["by"])
	if err = cmp.Or(dateErr, in.need("by"), err); err != nil {
		return nil, Result{}, err
	}
	days, months := 0.0, 0.0
	switch by.Dimension {
	case unit.Time:
		days = by.SI() / secondsInDay
	case unit.Calendar:
		months = by.SI()
	default:
		return nil, Result{}, doubt.Dimension.Because("a date cannot be moved by %s", in["by"])
	}
	if n := days + months; math.Abs(n-math.Round(n)) > 1e-9 {
		return nil, Result{}, doubt.Ambiguous.Because("%s is no whole number of days or months", in["by"])
	} else if math.Abs(n) > 366*lastYear {
		return nil, Result{}, errEra
	}
	moved := date.AddDate(0, int(math.Round(months)), int(math.Round(days)))
	if months != 0 && moved.Day() != date.Day() {
		return nil, Result{}, doubt.Ambiguous.Because("the month that it comes to has no day %d", date.Day())
	} else if moved.Year() < firstYear || moved.Year() > lastYear {
		return nil, Result{}, errEra
	}
	r := said("date", moved.Format(time.DateOnly))
	return []string{fmt.Sprintf("%s + %s = %s", in["date"], in["by"], r.Text)}, r, nil
}

func weekday(in inputs) ([]string, Result, error) {
	date, err := in.date("date", time.DateOnly)
	return []string{fmt.Sprintf("%s is a %s", in["date"], date.Weekday())}, said("weekday", date.Weekday().String()), err
}

func leapYear(in inputs) ([]string, Result, error) {
	date, err := in.date("year", "2006")
	year := date.Year()
	step := fmt.Sprintf("%d leaves %d when divided by 4, %d by 100 and %d by 400", year, year%4, year%100, year%400)
	return []string{step}, verdict("leap", year%4 == 0 && (year%100 != 0 || year%400 == 0)), err
}

func daysIn(in inputs) ([]string, Result, error) {
	layout, months := "2006", 12
	if strings.Contains(in["period"], "-") {
		layout, months = "2006-01", 1
	}
	start, err := in.date("period", layout)
	if err != nil {
		return nil, Result{}, err
	}
	end := start.AddDate(0, months, 0)
	r, err := converted("days", float64(end.Unix()-start.Unix()), unit.Time, "days")
	return []string{fmt.Sprintf("from %s up to %s is %s", start.Format(time.DateOnly), end.Format(time.DateOnly), r.Text)}, r, err
}
