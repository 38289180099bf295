package engine

import (
	"strings"
	"testing"
)

// group makes a job of each name. A capital letter is urgent, s is a further step, and each further letter adds weight.
func group(names string) (jobs []*job) {
	for name := range strings.FieldsSeq(names) {
		jobs = append(jobs, &job{Request: Request{Key: name, Extra: len(name) - 1, Urgent: name == strings.ToUpper(name)}, begun: name == "s"})
	}
	return jobs
}

func TestQueueTakesTurnsAndKeepsGroupsWhole(t *testing.T) {
	for _, test := range []struct {
		name, groups, putBack string
		limit                 int
		batches               string
	}{
		{"all that wait", "a,b,c", "", 10, "a b c"},
		{"neither line starves", "a,b,c,X,Y,Z", "", 1, "X,a,Y,b,Z,c"},
		{"what has begun is finished first", "a,b,s,s,X,Y", "", 1, "X,s,Y,s,a,b"},
		{"a group is not split", "a,b c d,e", "", 3, "a,b c d,e"},
		{"weight counts", "aaa,b,c,dd", "", 4, "aaa b,c dd"},
		{"one request always fits", "aaaaa,b", "", 2, "aaaaa,b"},
		{"those that have waited go first", "c,Z", "a b Y", 10, "Y a Z b c"},
	} {
		t.Run(test.name, func(t *testing.T) {
			q := newQueue(100)
			for names := range strings.SplitSeq(test.groups, ",") {
				if refusal := q.admit(group(names)); refusal != nil {
					t.Fatal(refusal)
				}
			}
			q.putBack(group(test.putBack))
			var batches []string
			for q.depth() > 0 {
				var names []string
				for _, j := range q.take(test.limit) {
					names = append(names, j.Key)
				}
				batches = append(batches, strings.Join(names, " "))
			}
			if got := strings.Join(batches, ","); got != test.batches {
				t.Errorf("batches are %q, want %q", got, test.batches)
			}
		})
	}
}

func TestQueueBoundsEachLineByWeight(t *testing.T) {
	q := newQueue(3)
	for _, step := range []struct {
		names    string
		accepted bool
	}{{"aa", true}, {"bb", false}, {"c", true}, {"d", false}, {"WWWW", true}, {"X", false}} {
		if refusal := q.admit(group(step.names)); (refusal == nil) != step.accepted {
			t.Errorf("%s: refusal is %v", step.names, refusal)
		}
	}
	q.take(100)
	if refusal := q.admit(group("e f g")); refusal != nil {
		t.Errorf("an emptied line refuses: %v", refusal)
	}
}
