package course

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pigarena/pigarena/results"
)

// Companions are what a download does not say itself. Each may be left out.
type Companions struct {
	Groups    string    // the path of Canvas's list of groups, for the partners
	Worksheet string    // the path of Moodle's grading worksheet, for who is late
	Deadline  time.Time // for who is late by Gradescope's times; it is not stored
}

// sortDownload recognises a download, and adds what its companions say.
func (c Companions) sortDownload(ctx context.Context, files []file, name string) (d *download, err error) {
	var partners groupList
	if c.Groups != "" {
		if partners, err = readGroups(c.Groups); err != nil {
			return nil, err
		}
	}
	switch d, err = recognise(files, name, partners); {
	case err != nil:
		return nil, err
	case len(d.submissions) > results.MaxBots:
		return nil, fmt.Errorf("it has %d submissions, and the limit is %d", len(d.submissions), results.MaxBots)
	case c.Groups != "" && d.platform != Canvas:
		return nil, fmt.Errorf("it is not from Canvas, so the groups in %s mean nothing to it", c.Groups)
	case c.Worksheet != "" && d.platform != Moodle:
		return nil, fmt.Errorf("it is not from Moodle, so the worksheet %s says nothing of it", c.Worksheet)
	case c.Worksheet != "":
		err = d.readWorksheet(c.Worksheet)
	}
	d.addPartners(partners)
	return d, cmp.Or(err, d.checkSize(ctx))
}
