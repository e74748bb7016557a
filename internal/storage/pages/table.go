package pages

import (
	"encoding/binary"

	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
)

const (
	// maxTableBytes bounds the memory that building one table takes.
	maxTableBytes = 32 << 20
	// badgerBlockSize trades the size of a table's last block against that of its
	// index, which are both checked on each open.
	badgerBlockSize = 16 << 10
	// badgerLevel holds every table: their key ranges never overlap.
	badgerLevel = 1
	// badgerVersion is the version of every key, since none is written twice.
	badgerVersion = 1
)

// tableBuilder packs rising pages into a Badger table in memory. The caller
// writes it with write(2), where a full disk is an error; Badger's own writer
// uses mappings, where it is SIGBUS.
type tableBuilder struct {
	builder  *table.Builder
	info     tableInfo
	frame    []byte
	lastSize int
}

func newTableBuilder(id uint64, expectedBytes int64) *tableBuilder {
	// Badger allocates twice TableSize at once, and more when that runs out.
	size := uint64(min(expectedBytes, maxTableBytes))*3/4 + badgerBlockSize
	return &tableBuilder{
		builder: table.NewTableBuilder(table.Options{TableSize: size, BlockSize: badgerBlockSize}),
		info:    tableInfo{id: id},
	}
}

func (b *tableBuilder) add(number Number, page []byte) {
	b.frame = appendFrame(b.frame[:0], number, page)
	b.builder.Add(y.KeyWithTs(badgerKey(number), badgerVersion), y.ValueStruct{Value: b.frame}, 0)
	if b.info.pageCount == 0 {
		b.info.first = number
	}
	b.info.last, b.lastSize = number, len(b.frame)
	b.info.pageCount++
	b.info.liveBytes += int64(len(page))
}

func (b *tableBuilder) full() bool { return b.info.liveBytes >= maxTableBytes }

func (b *tableBuilder) close() { b.builder.Close() }

// finish returns the table's file.
func (b *tableBuilder) finish() (tableInfo, []byte) {
	data := b.builder.Finish()
	// The file ends: last block, index, index size, checksum, checksum size.
	end := len(data) - 4
	end -= int(binary.BigEndian.Uint32(data[end:])) + 4
	end -= int(binary.BigEndian.Uint32(data[end:]))
	const blockTrailer = 256
	tail := data[max(0, end-max(badgerBlockSize, b.lastSize)-blockTrailer):]
	b.info.size, b.info.tailSize, b.info.tailChecksum = int64(len(data)), int64(len(tail)), checksum(tail)
	return b.info, data
}

func (t *tableInfo) path(generation string) string { return table.NewFilename(t.id, generation) }
