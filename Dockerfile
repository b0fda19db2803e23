FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/sikwu && /opt/sikwu/bin/pip install --no-cache-dir /source

FROM python:3.13-slim
COPY --from=build /opt/sikwu /opt/sikwu
ENV PATH=/opt/sikwu/bin:$PATH
USER 65534:65534
EXPOSE 8000
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["sikwu", "serve", "--host", "0.0.0.0"]
