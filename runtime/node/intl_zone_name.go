package node

import (
	"cmp"
	"path"
	"strings"
	"time"
)

// This file names time zones: https://unicode.org/reports/tr35/tr35-dates.html#Using_Time_Zone_Names

// These are the positions in a table's list of names for a zone or a metazone.
const (
	standardName = iota
	daylightName
	genericName
)

func (l *library) ZoneName(moment time.Time) string {
	if l.intl.localZone == nil {
		l.intl.localZone = localZone()
	}
	return dateLocaleFor("en").zoneName(l.intl.localZone, dateSymbol{'z', longWidth}, moment)
}

// zoneName gives the offset where the locale has no name of the kind that the symbol asks for.
func (d *dateLocale) zoneName(zone *timeZone, symbol dateSymbol, moment time.Time) (name string) {
	length := "short/"
	if symbol.width == longWidth {
		length = "long/"
	}
	metazone, kind := zone.metazoneAt(moment)
	switch symbol.letter {
	case 'z':
		name = d.listedName(length, kind, zone.id, metazone)
	case 'v':
		name = cmp.Or(d.listedName(length, genericName, zone.id), d.sharedName(length, zone, moment), d.placeName(zone))
	}
	if name == "" {
		return d.offsetName(offsetOf(moment), symbol.width)
	}
	return name
}

// metazoneAt returns the metazone, if there is one, and whether its standard or its daylight name applies.
func (z *timeZone) metazoneAt(moment time.Time) (metazone string, kind int) {
	if moment.IsDST() {
		kind = daylightName
	}
	for _, span := range z.Spans {
		if span.From > moment.Unix() || moment.Unix() >= span.To {
			continue
		}
		if span.Offsets == nil {
			return span.Name, kind
		}
		for kind, offset := range span.Offsets {
			if offset == offsetOf(moment) {
				return span.Name, kind
			}
		}
	}
	return "", kind
}

// listedName returns the name of the first of the zones or metazones that has one.
func (d *dateLocale) listedName(length string, kind int, ids ...string) string {
	for _, id := range ids {
		if names := strings.Split(d.table[length+id], "|"); kind < len(names) && names[kind] != "" {
			return names[kind]
		}
	}
	return ""
}

// sharedName returns the generic name that a zone has from its metazone.
func (d *dateLocale) sharedName(length string, zone *timeZone, moment time.Time) string {
	metazone, _ := zone.metazoneAt(moment)
	if metazone == "" {
		return ""
	}
	name := d.listedName(length, genericName, metazone)
	standard := d.listedName(length, standardName, zone.id, metazone)
	if standard != "" && !strings.EqualFold(standard, name) && !zone.hasDaylightNear(moment) {
		return standard
	}
	if golden := goldenZone(metazone, d.table["region"]); name == "" || golden == nil || golden.agreesAt(moment) {
		return name
	}
	// Alone, the name would suggest another offset to this locale's readers.
	place := d.place(zone, zone == goldenZone(metazone, zone.Country))
	return strings.NewReplacer("{0}", place, "{1}", name).Replace(d.table["fallbackFormat"])
}

// hasDaylightNear looks at the moment, and across the nearest change on each side if that is within 184 days.
func (z *timeZone) hasDaylightNear(moment time.Time) bool {
	start, end := moment.ZoneBounds()
	for _, near := range []time.Time{moment, start.Add(-time.Second), end} {
		if _, kind := z.metazoneAt(near); kind == daylightName && moment.Sub(near).Abs() < 184*24*time.Hour {
			return true
		}
	}
	return false
}

func goldenZone(metazone, region string) *timeZone {
	table := timeZones()
	return table.Zones[cmp.Or(table.Golden[metazone+"/"+region], table.Golden[metazone+"/001"])]
}

// placeName returns a name such as "Germany Time", or nothing for a zone that is in no country.
func (d *dateLocale) placeName(zone *timeZone) string {
	if zone.Country == "" {
		return ""
	}
	return strings.Replace(d.table["regionFormat"], "{0}", d.place(zone, zone.Primary), 1)
}

func (d *dateLocale) place(zone *timeZone, asCountry bool) string {
	if asCountry && zone.Country != "" {
		return d.table["country/"+zone.Country]
	}
	return cmp.Or(d.table["city/"+zone.id], strings.ReplaceAll(path.Base(zone.id), "_", " "))
}

// offsetName returns text such as GMT+1, or GMT+01:00 for the long width.
func (d *dateLocale) offsetName(seconds, width int) string {
	format, negative, _ := strings.Cut(d.table["hourFormat"], ";")
	if seconds < 0 {
		format, seconds = negative, -seconds
	}
	sign, rest, _ := strings.Cut(format, "HH")
	separator := strings.TrimSuffix(rest, "mm")
	text := appendPadded([]byte(sign), seconds/3600, max(width/2, 1))
	if width == longWidth || seconds%3600 != 0 {
		text = appendPadded(append(text, separator...), seconds/60%60, 2)
	}
	if seconds%60 != 0 {
		text = appendPadded(append(text, separator...), seconds%60, 2)
	}
	return strings.Replace(d.table["gmtFormat"], "{0}", string(text), 1)
}
