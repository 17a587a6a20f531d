"""Writes shapes, skeletons and clips as binary glTF."""

import json
import struct
from collections import defaultdict, namedtuple

from maths import add, quaternion, subtract, unit
from mesh import normal_of

# A place is in the model's space, and a shape is about its node's. Parents come first.
Node = namedtuple("Node", "name shape place parent", defaults=(None, (0, 0, 0), None))
# pose(share) gives {node: Pose} at a share of the clip, with the same nodes each time.
Clip = namedtuple("Clip", "name seconds pose")
Pose = namedtuple("Pose", "turn move scale", defaults=((0, 0, 0), (0, 0, 0), (1, 1, 1)))

KEYS = 17
COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def tidy(numbers):
    """Rounded, so that the last bits of a maths library do not reach the file."""
    return tuple(round(x * 16384) / 16384 for x in numbers)


def tidy_unit(numbers):
    return tuple(round(x, 4) + 0.0 for x in numbers)


class Document:
    def __init__(self):
        self.json = defaultdict(list, asset={"version": "2.0"}, scene=0)
        self.binary = bytearray()
        self.materials, self.accessors = {}, {}

    def append(self, key, item):
        self.json[key].append(item)
        return len(self.json[key]) - 1

    def accessor(self, rows, code="f", normalized=False, bounded=False):
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        key = (data, len(rows), bounded)
        if key not in self.accessors:
            view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
            self.binary += data + bytes(-len(data) % 4)
            item = {
                "bufferView": self.append("bufferViews", view),
                "count": len(rows),
                "componentType": COMPONENT_TYPES[code],
                "type": TYPES[len(rows[0])],
            }
            if normalized:
                item["normalized"] = True
            if bounded:
                item.update(min=list(map(min, zip(*rows))), max=list(map(max, zip(*rows))))
            self.accessors[key] = self.append("accessors", item)
        return self.accessors[key]

    def material(self, material):
        if material not in self.materials:
            strength = max(*material.emissive, 1)
            # With no specular the engine takes its cheapest path, which software OpenGL needs.
            extensions = {
                "KHR_materials_emissive_strength": {"emissiveStrength": strength},
                "KHR_materials_specular": {"specularFactor": int(material.roughness < 1)},
            }
            self.materials[material] = self.append(
                "materials",
                {
                    "name": material.name,
                    "doubleSided": material.double_sided,
                    "pbrMetallicRoughness": {
                        "metallicFactor": 0,
                        "roughnessFactor": material.roughness,
                    },
                    "emissiveFactor": tidy(x / strength for x in material.emissive),
                    "extensions": extensions,
                },
            )
            self.json["extensionsUsed"] = list(extensions)
        return self.materials[material]

    def primitive(self, faces, joints):
        smooth = defaultdict(lambda: (0, 0, 0))
        for face in faces:
            for corner in face.corners if face.smooth else ():
                smooth[tidy(corner.point)] = add(smooth[tidy(corner.point)], normal_of(face))
        vertices, indices = {}, []
        for face in faces:
            flat, ring = normal_of(face), []
            for corner in face.corners:
                point = tidy(corner.point)
                normal = tidy_unit(unit(smooth[point]) if face.smooth else flat)
                color = (*(round(65535 * min(c, 1)) for c in corner.color), 65535)
                ring.append(
                    vertices.setdefault((point, normal, color, corner.weights), len(vertices))
                )
            indices += [(i,) for b, c in zip(ring[1:], ring[2:]) for i in (ring[0], b, c)]
        points, normals, colors, weights = zip(*vertices)
        attributes = {
            "POSITION": self.accessor(points, bounded=True),
            "NORMAL": self.accessor(normals),
            "COLOR_0": self.accessor(colors, "H", normalized=True),
        }
        if weights[0]:
            shares = [round(255 * pairs[0][1]) for pairs in weights]
            attributes["WEIGHTS_0"] = self.accessor([(s, 255 - s, 0, 0) for s in shares], "B", True)
            attributes["JOINTS_0"] = self.accessor(
                [
                    (joints[pairs[0][0]] * (s > 0), joints[pairs[-1][0]] * (s < 255), 0, 0)
                    for pairs, s in zip(weights, shares)
                ],
                "B",
            )
        return {
            "attributes": attributes,
            "indices": self.accessor(indices, "H"),
            "material": self.material(faces[0].material),
        }

    def mesh(self, node, joints):
        groups = defaultdict(list)
        for face in node.shape.faces:
            groups[face.material].append(face)
        primitives = [self.primitive(faces, joints) for faces in groups.values()]
        return self.append("meshes", {"name": node.name, "primitives": primitives})

    def clip(self, clip, numbers):
        shares = [i / (KEYS - 1) for i in range(KEYS)]
        poses = [clip.pose(share) for share in shares]
        times = self.accessor([tidy([share * clip.seconds]) for share in shares], bounded=True)
        samplers, channels = [], []
        for name in poses[0]:
            rest = self.json["nodes"][numbers[name]]["translation"]
            tracks = (
                ("rotation", [tidy_unit(quaternion(*p[name].turn)) for p in poses], (0, 0, 0, 1)),
                ("translation", [tidy(add(rest, p[name].move)) for p in poses], rest),
                ("scale", [tidy(p[name].scale) for p in poses], (1, 1, 1)),
            )
            for path, keys, still in tracks:
                if any(key != still for key in keys):
                    target = {"node": numbers[name], "path": path}
                    channels.append({"sampler": len(samplers), "target": target})
                    samplers.append({"input": times, "output": self.accessor(keys)})
        self.append("animations", {"name": clip.name, "samplers": samplers, "channels": channels})

    def encode(self):
        self.append("buffers", {"byteLength": len(self.binary)})
        text = json.dumps(self.json, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON")
            + text
            + struct.pack("<I4s", len(self.binary), b"BIN")
            + self.binary
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def glb(*nodes, clips=()):
    """If a node's shape is bound, the nodes without shapes are its joints."""
    document = Document()
    numbers = {node.name: i for i, node in enumerate(nodes)}
    bones = [node for node in nodes if not node.shape]
    joints = {node.name: i for i, node in enumerate(bones)}
    for node in nodes:
        origin = nodes[numbers[node.parent]].place if node.parent else (0, 0, 0)
        item = {"name": node.name, "translation": tidy(subtract(node.place, origin))}
        children = [i for i, other in enumerate(nodes) if other.parent == node.name]
        if children:
            item["children"] = children
        if node.shape:
            item["mesh"] = document.mesh(node, joints)
        if node.shape and node.shape.faces[0].corners[0].weights:
            binds = [
                (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *tidy(-x for x in bone.place), 1)
                for bone in bones
            ]
            item["skin"] = document.append(
                "skins",
                {
                    "joints": [numbers[name] for name in joints],
                    "inverseBindMatrices": document.accessor(binds),
                },
            )
        document.append("nodes", item)
    document.append("scenes", {"nodes": [i for i, node in enumerate(nodes) if not node.parent]})
    for clip in clips:
        document.clip(clip, numbers)
    return document.encode()
