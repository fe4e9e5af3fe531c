package capture

import (
	"testing"

	"github.com/chromedp/cdproto/runtime"
)

func TestALateHandlerAnswersOnlyItsOwnRejection(t *testing.T) {
	log := newPlayLog(nil, plan{})
	const rejections = 2
	for id := range int64(rejections) {
		log.hear(&runtime.EventExceptionThrown{ExceptionDetails: &runtime.ExceptionDetails{ExceptionID: id, Text: "no level"}})
	}
	for id, want := range [rejections]int{1, 0} {
		log.hear(&runtime.EventExceptionRevoked{ExceptionID: int64(id)})
		if recording, _ := log.result(); len(recording.Faults) != want {
			t.Errorf("with %d handled, got %v, want %d faults", id+1, recording.Faults, want)
		}
	}
}
