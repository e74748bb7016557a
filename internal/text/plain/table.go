package plain

import (
	"bytes"

	"github.com/rivo/uniseg"
)

const (
	// widestPadding keeps one very long cell from widening every row.
	widestPadding = 72
	columnGap     = 2
)

// Table aligns rows in [Columns]. Cells are flattened with [Line].
func Table(rows [][]string) string {
	var columns Columns
	flat := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			flat[i] = append(flat[i], Line(cell))
		}
		columns.Fit(flat[i])
	}
	var table []byte
	for _, row := range flat {
		table = columns.AppendRow(table, row)
	}
	return string(table)
}

// Columns aligns cells of one line each, by the width that a terminal gives
// them. No cell is cut. The zero value is ready.
type Columns struct{ widths []int }

// Fit widens the columns for a row.
func (c *Columns) Fit(row []string) {
	for i, cell := range row {
		if i == len(c.widths) {
			c.widths = append(c.widths, 0)
		}
		if width := widthOf(cell); width <= widestPadding {
			c.widths[i] = max(c.widths[i], width)
		}
	}
}

// AppendRow appends a row as a line. It has no more cells than one that was fitted.
func (c *Columns) AppendRow(dst []byte, row []string) []byte {
	for i, cell := range row {
		dst = append(dst, cell...)
		if i < len(row)-1 {
			for range columnGap + max(0, c.widths[i]-widthOf(cell)) {
				dst = append(dst, ' ')
			}
		}
	}
	return append(bytes.TrimRight(dst, " "), '\n')
}

func widthOf(text string) int {
	if isPrintableASCII(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}
