description: Quick development build, with one generic instance per call
strategy: balanced
genericOnly: true
