package fault

import "testing"

func TestAdviceIsRewordedByItsTopic(t *testing.T) {
	const advice = "; ask the host"
	inner := New(Denied, "%s is not granted", Quote(advice)).Advise(Grant, advice)
	outer := New(Denied, "step 1: %v (twice)", inner)
	got := outer.Reworded(map[Topic]string{Grant: "; use a flag", Ragged: ""}).Message
	if want := `step 1: "; ask the host" is not granted; use a flag (twice)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	const original = `step 1: "; ask the host" is not granted; ask the host (twice)`
	if got := outer.Reworded(map[Topic]string{Ragged: ""}).Message; got != original {
		t.Errorf("with no wording for the topic, got %s", got)
	}
}
