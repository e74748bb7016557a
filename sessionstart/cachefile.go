package sessionstart

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/tiers"
)

const maxCacheFile = 8 << 20

// table is rows of text.
type table [][]string

// cacheFolder holds files of named tables, whose loss or damage costs only
// time, or one signal shown twice.
type cacheFolder struct{ files.Cache }

func cacheFolderOf(tier *tiers.Tier) cacheFolder { return cacheFolder{files.CacheIn(tier.Dir())} }

// read returns a file's tables, and none if it is missing or damaged.
func (f cacheFolder) read(name string) map[string]table {
	return decodeTables(f.Read(name, maxCacheFile))
}

func (f cacheFolder) write(name string, tables map[string]table) error {
	return f.Write(name, encodeTables(tables))
}

// encodeTables writes each list and each text after its length, then a checksum.
func encodeTables(tables map[string]table) (data []byte) {
	length := func(n int) { data = binary.AppendUvarint(data, uint64(n)) }
	text := func(s string) {
		length(len(s))
		data = append(data, s...)
	}
	length(len(tables))
	for name, rows := range tables {
		text(name)
		length(len(rows))
		for _, row := range rows {
			length(len(row))
			for _, cell := range row {
				text(cell)
			}
		}
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func decodeTables(data []byte) map[string]table {
	end := len(data) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil
	}
	all, at, damaged := string(data[:end]), 0, false
	length := func() int {
		n, width := binary.Uvarint(data[at:end])
		if damaged = damaged || width <= 0 || n > uint64(end-at-width); damaged {
			return 0
		}
		at += width
		return int(n)
	}
	text := func() string {
		n := length()
		at += n
		return all[at-n : at]
	}
	tables := map[string]table{}
	for range length() {
		name := text()
		rows := make(table, length())
		for i := range rows {
			rows[i] = make([]string, length())
			for j := range rows[i] {
				rows[i][j] = text()
			}
		}
		tables[name] = rows
	}
	if damaged {
		return nil
	}
	return tables
}

// cell returns a row's text in a column that it may lack.
func cell(row []string, column int) string {
	if column < len(row) {
		return row[column]
	}
	return ""
}
