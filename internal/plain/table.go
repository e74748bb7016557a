package plain

import (
	"strings"

	"github.com/rivo/uniseg"
)

// widestPadding keeps one very long cell from widening every row.
const widestPadding = 72

// Table aligns rows in columns, by the width that a terminal gives them. Cells
// are flattened with [Line]; none is cut.
func Table(rows [][]string) string {
	var widths []int
	flat := make([][]string, len(rows))
	for i, row := range rows {
		for column, cell := range row {
			cell = Line(cell)
			flat[i] = append(flat[i], cell)
			if column == len(widths) {
				widths = append(widths, 0)
			}
			if width := uniseg.StringWidth(cell); width <= widestPadding {
				widths[column] = max(widths[column], width)
			}
		}
	}
	var table strings.Builder
	for _, row := range flat {
		var line strings.Builder
		for column, cell := range row {
			line.WriteString(cell)
			line.WriteString(strings.Repeat(" ", 2+max(0, widths[column]-uniseg.StringWidth(cell))))
		}
		table.WriteString(strings.TrimRight(line.String(), " "))
		table.WriteByte('\n')
	}
	return table.String()
}
