package sessionstart

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"os"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/tiers"
)

const maxCacheFile = 8 << 20

// cacheFolder holds files whose loss or damage costs only time, or one signal shown twice.
type cacheFolder struct {
	files.Cache
	// build seeds each file's checksum, so that one from another binary, or from a stranger, counts as damaged.
	build uint32
}

func cacheFolderOf(tier *tiers.Tier) cacheFolder {
	f := cacheFolder{Cache: files.CacheIn(tier.Dir())}
	self, _ := os.Executable() // Stat fails too
	if info, err := os.Stat(self); err == nil {
		f.build = crc32.ChecksumIEEE(appendFileStamp(nil, info))
	}
	return f
}

func (f cacheFolder) checksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.Update(f.build, crc32.IEEETable, data))
}

// load returns a file's content, or zero if it is missing or damaged.
func load[T any](f cacheFolder, name string) (content T) {
	if data := f.Read(name, maxCacheFile); len(data) > crc32.Size && bytes.HasPrefix(data, f.checksum(data[crc32.Size:])) {
		_ = gob.NewDecoder(bytes.NewReader(data[crc32.Size:])).Decode(&content) // this binary wrote it
	}
	return content
}

func save[T any](f cacheFolder, name string, content T) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(content); err != nil {
		return err
	}
	return f.Write(name, append(f.checksum(data.Bytes()), data.Bytes()...))
}
