"""Runs Debian's Apertium APy on a free loopback port, and prints the port. APy itself listens on every interface."""
import tornado.httpserver
import tornado.netutil
from apertium_apy import apy


def bind(server, _port):
    sockets = tornado.netutil.bind_sockets(0, '127.0.0.1')
    server.add_sockets(sockets)
    print(sockets[0].getsockname()[1], flush=True)


tornado.httpserver.HTTPServer.bind = bind
apy.main()
