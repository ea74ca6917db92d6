package store

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/pigarena/pigarena/arena/pig"
	"github.com/pigarena/pigarena/results"
)

func wantDamaged(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v, want it called damaged", err)
	}
}

func FuzzForfeitsColumn(f *testing.F) {
	f.Add([]byte{0, 1, 4, 3, 0, 0x81, 1})
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 0x07, 0, 0})
	f.Add([]byte{0x80, 0, 2})
	f.Fuzz(func(t *testing.T, column []byte) {
		batch := results.Batch{FirstDeal: 1000, Deals: 200, Seats: []int{2, 0, 1}}
		again := batch
		if err := decodeForfeits(&batch, column); err != nil {
			wantDamaged(t, err)
			return
		}
		last := batch.FirstDeal
		for _, forfeit := range batch.Forfeits {
			if forfeit.Deal < last || forfeit.Deal >= 1200 || forfeit.Seat < 0 || forfeit.Seat > 2 || forfeit.Rolls < 0 {
				t.Errorf("%+v is out of order, or outside the batch", forfeit)
			}
			last = forfeit.Deal
		}
		if err := decodeForfeits(&again, encodeForfeits(&batch)); err != nil || !slices.Equal(again.Forfeits, batch.Forfeits) {
			t.Errorf("%+v come back as %+v, %v", batch.Forfeits, again.Forfeits, err)
		}
	})
}

func TestAnOversizedPolicyIsRefusedAndNotCutShort(t *testing.T) {
	_, err := decompress("bot", compress(make([]byte, 1000)), policySize(pig.Rules{Target: 2, Players: 2}))
	wantDamaged(t, err)
}

// The bytes serve both as a column and, to get past zlib's checksum, as a policy.
func FuzzPolicyColumn(f *testing.F) {
	limit := policySize(pig.Rules{Target: 2, Players: 2})
	f.Add([]byte{2, 2, 0, 0})
	f.Add(compress([]byte{2, 2, 0, 0}))
	f.Fuzz(func(t *testing.T, content []byte) {
		if policy, err := decompress("bot", content, limit); err != nil {
			wantDamaged(t, err)
		} else if len(policy) > 1000 {
			t.Errorf("a policy for target 2 is unpacked to %d bytes", len(policy))
		}
		if policy, err := decompress("bot", compress(content), limit); err != nil && len(content) > 4 {
			wantDamaged(t, err)
		} else if !bytes.Equal(policy, content) {
			t.Errorf("%d bytes come back as %d others, %v", len(content), len(policy), err)
		}
	})
}
