# Each series' share of the real samples in the shipped models' training. It follows variety, not size.
broadcast: {reader: 5, finder: 7}
closeups: {reader: 3, finder: 3}
desk: {reader: 6, finder: 7}
distractors: {reader: 1, finder: 5}
home: {reader: 5, finder: 5}
japanese: {reader: 5, finder: 5}
negatives: {reader: 0, finder: 26}
rug: {reader: 3, finder: 3}
social: {reader: 30, finder: 16}
standing: {reader: 0, finder: 6}
stream: {reader: 4, finder: 5}
tables: {reader: 16, finder: 18}
tv: {reader: 10, finder: 10}
web: {reader: 7, finder: 3}
wood: {reader: 3, finder: 2}
