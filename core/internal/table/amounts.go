package table

import "github.com/sennit/sennit/internal/sys/textutil"

const (
	digitsPattern = `[-+−]?\.?\p{Nd}([\p{Nd}.,'’\pZ]*\p{Nd})?([eE][-+]?\d+)?`
	moneyPattern  = `([A-Z]{0,3}\p{Sc}|USD|EUR|GBP|JPY|CHF|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|BRL|Rs\.?|kr\.?|zł|Kč|円|元)`
	scalePattern  = `([kKmMB]|bn|mn|\pZ?(thousand|[mb]illion|trillion))`
	unitPattern   = `([kmµμn]?[gmsLlWVJ]|cm|km/h|m/s|mph|lbs?|oz|ft|mi|min|sec|h|hrs?|[kKMGT]i?[Bb]|[kMG]?Hz|[kMG]?Wh|` +
		`[khM]?Pa|kcal|ppm|dB|px|°[CF]?|℃|℉|m[²³23]|[x×]|[*†‡]{1,3}|\[\w{1,3}\]|` +
		`(±|\+/-)\pZ?[\d.,]+)`
)

var (
	// moneyOrShare matches $1.50, (€3), 12 USD, $2.5M and 10%.
	moneyOrShare = textutil.LazyRegexp(`^[-+−(<>≤≥~]?\pZ?(` + moneyPattern + `\pZ*\(?` + digitsPattern + scalePattern + `?|` +
		digitsPattern + `\pZ*(` + scalePattern + `?\pZ?` + moneyPattern + `|[%‰％]))\)?$`)
	// measure matches 5 kg, 1.2M, 0.03**, 4 ± 1, <0.01, a fraction with any short unit, and digits that are not ASCII.
	measure = textutil.LazyRegexp(`^(` + digitsPattern + `\pZ*(` + scalePattern + `|` + unitPattern + `)|` +
		`([<>≤≥~≈]|[<>]=)\pZ?` + digitsPattern + `\pZ*` + unitPattern + `?|` +
		`[-+−]?\d*[.,]\d+\pZ?\pL[\pL/²³]{0,7}|[-+−－]?[^\P{Nd}0-9][\p{Nd}.,．，٫٬]*)$`)
)

// IsMoneyOrShare reports whether a cell is a number with a currency or a percent sign.
func IsMoneyOrShare(s []byte) bool { return moneyOrShare().Match(s) }

// IsMeasure reports whether a cell is a number with a unit, a bound or a mark.
func IsMeasure(s []byte) bool { return measure().Match(s) }
